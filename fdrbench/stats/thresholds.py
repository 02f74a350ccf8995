"""Thresholds that follow the scores that a linker returned."""

import numpy as np

from fdrbench.arrays import Floats

_USUAL = np.array([0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 0.999])
_CURVE_STEPS = 16
_SCAN_STEPS = 200


def default_thresholds(scores: Floats, probabilities: bool) -> Floats:
    """Short numbers that cut the links into similar shares, and the usual probabilities within their range."""
    distinct = np.unique(scores)
    if len(distinct) == 0:
        return np.array([0.5 if probabilities else 0.0])
    cuts = distinct if len(distinct) <= _CURVE_STEPS else _quantiles(scores, _CURVE_STEPS)
    # Rounding down must not pass the cut below, or two cuts would merge.
    floors = np.append(cuts[0] - abs(cuts[0]) / 10 - 1e-3, cuts[1:] - np.diff(cuts) / 2)
    short = np.array([_shortest(low, high) for low, high in zip(floors, cuts, strict=True)])
    if probabilities and len(distinct) > _CURVE_STEPS:
        short = np.append(short, _USUAL[(distinct[0] < _USUAL) & (distinct[-1] >= _USUAL)])
    return np.unique(short)


def scan_thresholds(scores: Floats) -> Floats:
    """A fine grid of actual scores: even steps in the number of links, and in the rank of distinct scores."""
    distinct = np.unique(scores)
    if len(distinct) <= 2 * _SCAN_STEPS:
        return distinct
    return np.union1d(_quantiles(scores, _SCAN_STEPS), _quantiles(distinct, _SCAN_STEPS))


def _quantiles(scores: Floats, steps: int) -> Floats:
    return np.unique(np.sort(scores)[np.arange(steps) * len(scores) // steps])


def _shortest(low: float, high: float) -> float:
    """The number with the fewest decimals that is above `low` and at most `high`."""
    for decimals in range(16):
        for rounded in (round(high, decimals), round(round(high, decimals) - 10.0**-decimals, decimals)):
            if low < rounded <= high:
                return rounded
    return high
