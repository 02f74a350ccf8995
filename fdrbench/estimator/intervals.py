"""A 95% interval for the number of false links that a run really holds."""

import numpy as np
from scipy.special import gammaincinv

from fdrbench.arrays import Floats, ratio

# The estimator's own error: a share of the estimate, and a share of what the decoys changed in the model's figure.
_OWN_ERROR = 0.06
_OF_CORRECTION = 0.45
# Some duplicates pass for different people, in proportion to those that were recognised.
_OF_DUPLICATES = 0.15


def interval(
    false: Floats, links: Floats, noise: Floats, reference: Floats, duplicates: Floats, unit: float
) -> tuple[Floats, Floats]:
    """Bounds on the false links, given their sampling variance and the reference model's own count.

    They are a gamma distribution's quantiles. The upper one allows for one more decoy link, worth `unit`
    false links, so it is positive even where none was seen. It also counts duplicates as different people.
    """
    # The error shrinks as nearly every link becomes false, because no more than all can be.
    room = np.sqrt(np.clip(1 - np.nan_to_num(ratio(false, links)), 0, 1))
    variance = noise + (_OWN_ERROR * false * room) ** 2 + (_OF_CORRECTION * (false - reference)) ** 2 + 0.25
    unit = max(unit, 1.0)
    low = _quantile(false + 1e-9, variance + (_OF_DUPLICATES * duplicates) ** 2, 0.025)
    return np.minimum(np.floor(low), false), _quantile(false + unit, variance + unit**2, 0.975) + duplicates


def _quantile(mean: Floats, variance: Floats, level: float) -> Floats:
    return gammaincinv(mean**2 / variance, level) * variance / mean
