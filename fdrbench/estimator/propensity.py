"""Each record's prior chance of having a partner. Two files seldom come from one population."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Floats, Ints, dot, row_keys
from fdrbench.estimator.dependence import MOST_BANDS, RowClasses
from fdrbench.estimator.effects import Effects
from fdrbench.matching.rows import Rows

#: The prior precision of a group's effect on the log odds. It was fitted.
RIDGE = 10.0
# A value with fewer holders has no effect of its own, which the ridge would all but remove.
_FEWEST_HOLDERS = 20
# Fields with few values, such as a year or a region, are also crossed in twos. Taking ten at most bounds the time.
_FEW_VALUES, _MOST_CROSSED = 150, 10
_SWEEPS = 2


class Propensity:
    """A logistic model of having a partner, for the rows of one file.

    Each half of the rows has its own groups, and is judged by the other half's. Otherwise a chance likeness would raise
    its own record's propensity, and so pass for a match.
    """

    def __init__(self, rows: Rows, profile: RowClasses, matches: float) -> None:
        self._counts = rows.counts
        half = np.random.default_rng(0).integers(2, size=len(rows))
        self._effects, self._factors = Effects(2 * term + half for term in _terms(rows, profile)), np.ones(len(rows))
        self._level = (matches + 1) / (max(rows.records - matches, 0) + 1)

    @property
    def odds(self) -> Floats:
        """Each row's odds of having a partner. One more single in the file keeps them finite."""
        odds = self._level * self._factors
        return odds / (1 + odds / self._counts.sum())

    @property
    def singles(self) -> Floats:
        """For each row, the records with no partner that its file would hold if all were like this one."""
        return self._counts.sum() / (1 + self.odds)

    def refit(self, single: Floats) -> None:
        """`single` is each row's posterior chance of having no partner."""
        yes, no = self._counts * (1 - single), self._counts * single
        for _ in range(_SWEEPS):
            expected = dot(self._counts, 1 / (1 + self._level * self._effects.factors))
            # The overall level has no penalty, so it is set from the totals.
            self._level *= (yes.sum() + 1) / (no.sum() + 1) * (expected + 1) / (self._counts.sum() - expected + 1)
            self._effects.refit(np.full(len(yes), self._level), yes, no, RIDGE, 1)
        self._factors = self._effects.factors_of(term ^ 1 for term in self._effects.terms)


def _terms(rows: Rows, profile: RowClasses) -> Iterator[Ints]:
    """Groups of rows: by latent class, by missing values, by how common the row is, by each field, and by two."""
    yield from (profile.classes, pd.factorize(row_keys(np.sign(rows.codes)))[0])
    log_share, coarse = np.log(profile.lifts), []
    for k, codes in enumerate(rows.codes.T):
        counts = rows.value_counts(k, 1)
        holders = np.where(codes > 0, counts[codes], 0)
        log_share += np.log(np.where(codes > 0, holders / rows.records, 1))
        band, values = profile.bands[:, k], np.count_nonzero(counts[1:])
        yield band
        if values < _FEW_VALUES:
            coarse.append(band if values <= MOST_BANDS else (band + 2) // 3)
        if values > MOST_BANDS:
            yield from (np.frexp(holders)[1], pd.factorize(codes * (holders >= _FEWEST_HOLDERS))[0])
    yield from (one * (MOST_BANDS + 1) + other for one, other in combinations(coarse[:_MOST_CROSSED], 2))
    yield pd.factorize(np.floor(log_share))[0]
