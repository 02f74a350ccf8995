"""The one noise model, which the curve, the subgroups and the guard all use, and differences between estimates."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Floats

#: The columns of a result's links that the noise model sums over any set of them: the chance of being false, the
#: variance that the link adds alone, the standard error that it shares with the others, and the chance that it is
#: true only through a duplicate, which is negative where the estimate counts it as false.
PARTS = ("false_probability", "false_variance", "false_error", "duplicate_probability")
Z = 1.96


def bounds(total: Mapping[str, Floats], links: Array) -> tuple[Floats, Floats]:
    """A 95% interval for the number of false links in sets of `links` links, from their totals of `PARTS`.

    It is the score interval of an overdispersed count, widened by the shared error. One link is added to the count, so
    that none is never certain. One bound takes the other view of the duplicates.

    >>> total = dict(zip(PARTS, np.array([[99.0], [99.0], [0.0], [0.0]])))
    >>> np.round(bounds(total, np.array([1000.0]))).ravel().tolist()
    [81.0, 121.0]
    """
    false, variance, error, duplicates = (total[name] for name in PARTS)
    skew = Z * (variance + 1) / (false + 1) / 2
    reach = np.sqrt(variance + 1 + skew**2 + error**2)
    low = false + Z * (skew - reach) + np.minimum(duplicates, 0)
    high = false + Z * (skew + reach) + np.maximum(duplicates, 0)
    return np.maximum(np.floor(low), 0), np.clip(high, false, np.maximum(links, false))


def parts_from_interval(false: pd.Series, reach: float) -> pd.DataFrame:
    """`PARTS` for links saved with only their chances of being `false`, and an interval `reach` links to each side."""
    variance = false * (1 - false)
    error = math.sqrt(max((reach / Z) ** 2 - variance.sum(), 0)) * false / (false.sum() + 1e-9)
    return pd.DataFrame(dict(zip(PARTS, (false, variance, error, 0.0), strict=True)))


def shared_error(first: pd.DataFrame, second: pd.DataFrame) -> float:
    """The correlation of two linkers' errors: how far they tie the same records to the same repeats' decoys.

    Each table is a result's `decoy_links`, cut to the links at or above a threshold.
    """
    one, other = (links.groupby(["repeat", "row"])["false_links"].sum() for links in (first, second))
    size = math.sqrt((one**2).sum() * (other**2).sum())
    return float((one * other).sum() / size) if size else 0.0


Interval = tuple[float, float, float]


def paired_difference(first: Interval, second: Interval, correlation: float) -> Interval:
    """The difference of two correlated estimates, each given as (estimate, low, high), in the same form.

    Their own intervals are added as standard deviations would be. That keeps all the error that those
    intervals allow for, where the spread over repeats would show only the decoys' noise.

    >>> paired_difference((10, 7, 13), (4, 1, 9), correlation=0)
    (6, 1.0, 11.0)
    """
    one, other = ((high - low) / 2 for _, low, high in (first, second))
    reach = math.sqrt((one - other) ** 2 + 2 * max(1 - correlation, 0) * one * other)
    difference = first[0] - second[0]
    return difference, difference - reach, difference + reach
