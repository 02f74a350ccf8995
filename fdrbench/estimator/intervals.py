"""A 95% interval for the number of false links that a run really holds."""

import numpy as np
from scipy.special import gammaincinv

from fdrbench.arrays import Floats, ratio

# The estimator's own errors, as shares of the estimate, of what the decoys changed, and of links to relatives.
_OWN_ERROR, _OF_CORRECTION, _OF_KIN = 0.06, 0.45, 0.2
# Some duplicates pass for different people, in proportion to those that were recognised.
_OF_DUPLICATES = 0.15


def own_variance(false: Floats, links: Floats, reference: Floats, kin: Floats) -> Floats:
    """The allowance for the estimator's own error, given the reference model's uncalibrated count."""
    # The error shrinks as nearly every link becomes false, because no more than all can be.
    room = np.clip(1 - np.nan_to_num(ratio(false, links)), 0, 1)
    return (
        room * ((_OWN_ERROR * false) ** 2 + (_OF_KIN * kin) ** 2) + (_OF_CORRECTION * (false - reference)) ** 2 + 0.25
    )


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
