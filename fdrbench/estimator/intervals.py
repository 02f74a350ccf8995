"""A 95% interval for the number of false links that a run really holds."""

from collections.abc import Mapping

import numpy as np
from scipy.special import gammaincinv

from fdrbench.arrays import Floats, ratio

# The estimator's own errors, as shares of the estimate, of what the decoys changed, and of links to relatives.
_OWN_ERROR, _OF_CORRECTION, _OF_KIN = 0.05, 0.45, 0.2
# The error of every link's log odds, at an FDR near 1, and the dependence between fields at which it is reached.
_ODDS_ERROR, _STRONG_DEPENDENCE = 0.5, 0.3
# Some duplicates pass for different people, in proportion to those that were recognised.
_OF_DUPLICATES = 0.15


def own_variance(total: Mapping[str, Floats], links: Floats, dependence: float) -> Floats:
    """The allowance for the estimator's own error, from the totals of the links' columns."""
    false = total["false"]
    fdr = np.clip(np.nan_to_num(ratio(false, links)), 0, 1)
    # This error shrinks as nearly every link becomes false, because no more than all can be.
    of_false = (1 - fdr) * ((_OWN_ERROR * false) ** 2 + (_OF_KIN * total["kin"]) ** 2)
    # Dependent fields leave the number of matches in doubt, which moves all the odds together.
    of_odds = _ODDS_ERROR * np.clip(dependence / _STRONG_DEPENDENCE, 0, 1) * fdr * total["variance"]
    return of_false + of_odds**2 + (_OF_CORRECTION * (false - total["reference"])) ** 2 + 0.25


def interval(false: Floats, variance: Floats, duplicates: Floats, unit: float) -> tuple[Floats, Floats]:
    """Bounds on the number of false links.

    They are a gamma distribution's quantiles. The upper one allows for one more decoy link, worth `unit`
    false links, so it is positive even where none was seen. It also counts duplicates as different people.
    """
    unit = max(unit, 1.0)
    low = _quantile(false + 1e-9, variance + (_OF_DUPLICATES * duplicates) ** 2, 0.025)
    return np.minimum(np.floor(low), false), _quantile(false + unit, variance + unit**2, 0.975) + duplicates


def _quantile(mean: Floats, variance: Floats, level: float) -> Floats:
    return gammaincinv(mean**2 / variance, level) * variance / mean
