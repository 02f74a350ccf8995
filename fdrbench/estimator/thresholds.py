"""Thresholds that follow the scores that a linker returned."""

import numpy as np

from fdrbench.core.arrays import Floats

_USUAL = np.array([0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 0.999])
_CURVE_STEPS = 16
_SCAN_STEPS = 200


def default_thresholds(scores: Floats, probabilities: bool) -> Floats:
    """Short numbers that cut the links into similar shares, and the usual probabilities within their range."""
    distinct = np.unique(scores)
    if len(distinct) == 0:
        return np.array([0.5 if probabilities else 0.0])
    cuts = distinct if len(distinct) <= _CURVE_STEPS else _quantiles(scores, _CURVE_STEPS)
    short = _shortened(cuts, cuts)
    if probabilities and len(distinct) > _CURVE_STEPS:
        short = np.append(short, _USUAL[(distinct[0] < _USUAL) & (distinct[-1] >= _USUAL)])
    return np.unique(short)


def scan_thresholds(scores: Floats) -> Floats:
    """A fine grid: even steps in the number of links, and in the rank of distinct scores. Each starts a new tie."""
    cuts = distinct = np.unique(scores)
    if len(distinct) > 2 * _SCAN_STEPS:
        cuts = np.union1d(_quantiles(scores, _SCAN_STEPS), _quantiles(distinct, _SCAN_STEPS))
    return _shortened(cuts, distinct)


def _shortened(cuts: Floats, distinct: Floats) -> Floats:
    """Round each cut down, by less than half of the way to the next lower of the `distinct` values."""
    gaps = np.diff(distinct, prepend=distinct[:1] - np.abs(distinct[:1]) / 5 - 2e-3)[np.searchsorted(distinct, cuts)]
    return np.array(list(map(_shortest, (cuts - gaps / 2).tolist(), cuts.tolist(), strict=True)))


def _quantiles(scores: Floats, steps: int) -> Floats:
    return np.unique(np.sort(scores)[np.arange(steps) * len(scores) // steps])


def _shortest(low: float, high: float) -> float:
    """The number with the fewest decimals that is above `low` and at most `high`."""
    for decimals in range(16):
        for rounded in (round(high, decimals), round(round(high, decimals) - 10.0**-decimals, decimals)):
            if low < rounded <= high:
                return rounded
    return high
