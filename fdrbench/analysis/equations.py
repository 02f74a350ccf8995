"""Estimating equations that take false links back out of a regression.

A link is false with probability q, and then adds to the equations what a pair of strangers would. So each link
is joined by a few such pairs, with weights that sum to -q, which leaves only the true links' part in expectation.
This is Chambers' correction. Weighting each link by 1 - q, as Lahiri and Larsen do, leans on the surer ones.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg
from scipy.special import expit, ndtri, stdtrit

from fdrbench.core.arrays import Array, Bools, Floats, Ints

_Z, _MOST_STEPS = ndtri(0.975), 50


@dataclass(frozen=True)
class Observations:
    """The rows of a regression: links, and pairs of strangers that stand in for their false part."""

    design: Floats
    outcome: Floats
    #: The link that each row is or stands in for, by its rank.
    link: Ints
    stand_in: Bools
    a_row: Ints
    b_row: Ints

    def __getitem__(self, rows: Array) -> Observations:
        return Observations(*(column[rows] for column in vars(self).values()))

    def with_terms(self, terms: Bools) -> Observations:
        return replace(self, design=self.design[:, terms])


def corrected(pairs: Observations, false: Floats, fdr: tuple[float, float, float], logistic: bool) -> Floats:
    """The coefficients and the ends of their 95% intervals, as three rows.

    `false` is in proportion to each link's chance of being false, and `fdr` is (estimate, low, high). The fits at
    the two ends of that interval widen the sampling interval, each on its own side.
    """
    shape = false / false.mean() if false.any() else np.ones(len(false))
    chances = [np.minimum(shape * level, 1)[pairs.link] for level in fdr]
    stand_ins = np.bincount(pairs.link, pairs.stand_in)[pairs.link]
    weights = [(1 - chances[0]) * np.where(pairs.stand_in, -q / np.maximum(stand_ins, 1), 1) for q in chances]
    estimate, *ends = (_solve(pairs, weight, logistic) for weight in weights)
    if np.isnan(estimate).any():
        return np.full((3, len(estimate)), np.nan)
    sampling = _Z * _standard_errors(pairs, weights[0], estimate, logistic)
    # Where so many links may be false that nothing can be fitted, nothing can be ruled out.
    shifts = np.array(ends) - estimate if fdr[2] < 1 else np.nan * np.array(ends)
    down, up = (np.nan_to_num(np.maximum(side * shifts, 0).max(axis=0), nan=np.inf) for side in (-1, 1))
    return np.array([estimate, estimate - np.hypot(sampling, down), estimate + np.hypot(sampling, up)])


def naive(links: Observations, logistic: bool) -> Floats:
    """The ordinary fit, which takes every link as true, in the same form."""
    weights, (rows, terms) = np.ones(len(links.outcome)), links.design.shape
    estimate = _solve(links, weights, logistic)
    if np.isnan(estimate).any():
        return np.full((3, terms), np.nan)
    residuals, information = _linearised(links, weights, estimate, logistic)
    spread = _Z if logistic else stdtrit(rows - terms, 0.975) * np.sqrt(residuals @ residuals / (rows - terms))
    return estimate + np.outer([0, -1, 1], spread * np.sqrt(np.diag(np.linalg.inv(information))))


def _solve(pairs: Observations, weights: Floats, logistic: bool) -> Floats:
    """Newton's method, since no library's takes negative weights. NaN if there is no solution."""
    coefficients = np.zeros(pairs.design.shape[1])
    for _ in range(_MOST_STEPS):
        residuals, information = _linearised(pairs, weights, coefficients, logistic)
        try:
            step = linalg.cho_solve(linalg.cho_factor(information), pairs.design.T @ residuals)
        except linalg.LinAlgError, ValueError:
            break
        coefficients += step
        if not logistic or np.abs(pairs.design @ step).max() < 1e-8:
            return coefficients
    return coefficients * np.nan


def _linearised(pairs: Observations, weights: Floats, coefficients: Floats, logistic: bool) -> tuple[Floats, Floats]:
    predictor = pairs.design @ coefficients
    mean = expit(predictor) if logistic else predictor
    slope = weights * mean * (1 - mean) if logistic else weights
    return weights * (pairs.outcome - mean), (pairs.design.T * slope) @ pairs.design


def _standard_errors(pairs: Observations, weights: Floats, coefficients: Floats, logistic: bool) -> Floats:
    """Sandwich errors, clustered both ways, because rows that share a record of either file are related."""
    residuals, information = _linearised(pairs, weights, coefficients, logistic)
    influence = np.linalg.pinv(information) @ (pairs.design.T * residuals)
    by_a, by_b = (
        np.array([(np.bincount(cluster, term) ** 2).sum() for term in influence])
        for cluster in (pairs.a_row, pairs.b_row)
    )
    by_row = (influence**2).sum(axis=1)
    return np.sqrt(np.maximum(by_a + by_b - by_row, np.minimum(by_a, by_b)))
