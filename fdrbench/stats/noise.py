"""How much estimates vary by chance, from the links to decoys.

`decoy_links` is a result's table of that name, cut to the links at or above a threshold.
"""

import math

import numpy as np
import pandas as pd


def false_link_variances(decoy_links: pd.DataFrame, repeats: int, decoy_ratio: float) -> tuple[float, float]:
    """The variance of the estimated number of false links over draws of decoys, and of the real one over files.

    Both are Poisson, widened where repeats differ more than that, as they do when false links come in clusters.
    One link is added to each, so that a count of zero is not taken as certain.
    """
    weights = decoy_links["false_links"].to_numpy(float)
    poisson = ((weights**2).sum() + decoy_ratio**-2) / repeats**2
    totals = np.bincount(decoy_links["repeat"].to_numpy(int), weights, minlength=repeats)
    clustering = max(1.0, totals.var(ddof=1) / repeats / poisson) if repeats > 1 else 1.0
    return poisson * clustering, (max(totals.mean(), 0) + 1) * clustering


def shared_error(first: pd.DataFrame, second: pd.DataFrame) -> float:
    """The correlation of two linkers' errors: how far they tie the same records to the same repeats' decoys."""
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
