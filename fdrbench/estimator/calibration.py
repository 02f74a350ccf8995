"""Calibrate the reference model against the decoys.

The model's odds of a chance likeness are multiplied by a factor, such that it predicts the decoy links that
were seen. The factor may drift from one band of scores to the next. Its posterior is computed on a grid.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.arrays import Floats, Ints, kernel

_LOG_FACTORS = 0.6 * np.sinh(np.linspace(-3.7, 3.7, 81))
FACTORS = np.exp(_LOG_FACTORS)
#: Where `FACTORS` is 1, and the model is left as it is.
UNCHANGED = len(FACTORS) // 2

# Scales of Student's t priors on the log factor and on its steps. Their tails let the decoys overrule the model.
_FIRST_SCALE, _STEP_SCALE = 0.3, 0.15
_DECOY_ERROR = 0.05
_SMALLEST_BAND = 5.0
_PATHS = 400


@dataclass(frozen=True)
class DecoyCounts:
    """By slice of scores: the chance links that decoys imply, their variance, and what one decoy link implies."""

    links: Floats
    variance: Floats
    unit: float


def bands(expected: Floats) -> Ints:
    """Group ascending slices of scores into bands, each with about as many chance links as all above it."""
    from_top = np.cumsum(expected[::-1])[::-1]
    return pd.factorize(np.floor(np.log2(np.maximum(from_top / _SMALLEST_BAND, 1))))[0]


def sample_factors(band: Ints, decoys: DecoyCounts, predicted: Floats, squares: Floats) -> Ints:
    """`[band, path]`: posterior draws of the position in `FACTORS`, by forward filtering and backward sampling.

    `predicted[slice, factor]` sums real links' chances of being a chance likeness, and `squares` their squares.
    """
    starts = np.flatnonzero(np.diff(band, prepend=-1))
    predicted, squares = np.add.reduceat(predicted, starts) + 1e-9, np.add.reduceat(squares, starts)
    seen, variance = (np.add.reduceat(counts, starts)[:, None] for counts in (decoys.links, decoys.variance))
    # A Poisson likelihood, widened by the noise of the decoys and of the real records, and by imperfect decoys.
    dispersion = (variance + decoys.unit**2) / (seen + decoys.unit) + squares / predicted + _DECOY_ERROR**2 * seen
    fit = (seen * np.log(predicted / (seen + 1e-9)) - predicted + seen) / dispersion
    likelihood = np.exp(fit - fit.max(axis=1, keepdims=True)) + 1e-200

    steps = _prior(_LOG_FACTORS - _LOG_FACTORS[:, None], _STEP_SCALE)
    filtered, belief = [], _prior(_LOG_FACTORS, _FIRST_SCALE)
    for evidence in likelihood:
        filtered.append(belief * evidence / (belief @ evidence))
        belief = filtered[-1] @ steps

    rng = np.random.default_rng(0)
    paths = np.empty((len(starts), _PATHS), np.int64)
    for k in reversed(range(len(starts))):
        onward = steps[:, paths[k + 1]].T if k + 1 < len(starts) else np.ones((_PATHS, 1))
        totals = np.cumsum(filtered[k] * onward, axis=1)
        quantiles = rng.permutation((np.arange(_PATHS) + 0.5) / _PATHS)
        paths[k] = (totals < quantiles[:, None] * totals[:, -1:]).sum(axis=1)
    return paths


def _prior(log_factors: Floats, scale: float) -> Floats:
    density = np.gradient(_LOG_FACTORS) / (1 + (log_factors / scale) ** 2 / 3) ** 2
    return density / density.sum(axis=-1, keepdims=True)


@kernel
def tabulate(group: Ints, groups: int, weight: Floats, rising: Floats, fixed: Floats) -> tuple[Floats, Floats]:
    """`[group, factor]`: weighted sums of a share and of its square, as the factor scales the odds of `rising`.

    The share is factor * rising / (factor * rising + fixed).
    """
    sums, squares = np.zeros((groups, len(FACTORS))), np.zeros((groups, len(FACTORS)))
    for link in range(len(group)):
        row, square_row = sums[group[link]], squares[group[link]]
        for k in range(len(FACTORS)):
            share = FACTORS[k] * rising[link] / (FACTORS[k] * rising[link] + fixed[link])
            row[k] += weight[link] * share
            square_row[k] += weight[link] * share * share
    return sums, squares


@kernel
def mean_shares(group: Ints, posterior: Floats, rising: Floats, fixed: Floats) -> Floats:
    """Each link's share, as in `tabulate`, averaged over its group's posterior of the factor."""
    means = np.zeros(len(group))
    for link in range(len(group)):
        for k in range(len(FACTORS)):
            if posterior[group[link], k] > 0:
                means[link] += posterior[group[link], k] / (1 + fixed[link] / (FACTORS[k] * rising[link]))
    return means
