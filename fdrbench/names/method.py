"""The agreement rules and the model of the Mexican registry method.

See Quezada-Sánchez and others (2022), Implementation and validation of a probabilistic linkage method for
population databases without identification variables, https://doi.org/10.1016/j.heliyon.2022.e12311.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from rapidfuzz import distance, process

from fdrbench.core.arrays import Array, Bools, Floats, Ints
from fdrbench.core.fields import Field
from fdrbench.matching.comparer import Agreements, Comparer
from fdrbench.matching.grams import Grams
from fdrbench.matching.levels import CLOSE, DIFFERENT, EQUAL, LEVELS, NEAR, SPELT
from fdrbench.matching.model import Model
from fdrbench.matching.nesting import NO_PARENT
from fdrbench.matching.vocabulary import full_names

_LEAST_DICE = 0.9
_START_M, _START_U, _START_U_OF_SEX = 0.95, 0.20, 0.50
_TOLERANCE = 1e-5
_MOST_ITERATIONS = 10_000
_MOST_START_P = 0.9


class MexicanComparer(Comparer):
    """Marks unequal values CLOSE where the paper counts them as agreeing, and DIFFERENT otherwise."""

    def levels(self, codes: tuple[Ints, Ints], rows: tuple[Ints, Ints]) -> Array:
        levels = self._rough_levels(codes, rows)
        spelt = [k for k, field in enumerate(self.fields) if field.kind in SPELT]
        levels[:, spelt] = np.minimum(levels[:, spelt], DIFFERENT)
        levels[levels >= NEAR] = DIFFERENT
        for k in self._names:
            pairs = np.flatnonzero(levels[:, k] > EQUAL)
            left, right = codes[0][rows[0][pairs], k], codes[1][rows[1][pairs], k]
            levels[pairs, k] = self.vocabularies[k].grade(left, right, _levenshtein_levels)
        pairs = np.flatnonzero(~_agreeing(levels[:, self._names]).all(axis=1))
        pairs = pairs[self._dice(codes, (rows[0][pairs], rows[1][pairs])) >= _LEAST_DICE]
        cells = pairs[:, None], self._names
        levels[cells] = np.where(levels[cells] == EQUAL, EQUAL, CLOSE)
        return levels

    @cached_property
    def parents(self) -> Ints:
        """The paper counts every field, nested or not."""
        return np.full(len(self.fields), NO_PARENT)

    def _dice(self, codes: tuple[Ints, Ints], rows: tuple[Ints, Ints]) -> Floats:
        (left, left_rows), (right, right_rows) = map(pd.factorize, rows)
        groups, texts = full_names(self.vocabularies, np.concatenate([codes[0][left_rows], codes[1][right_rows]]))
        return Grams.of(texts, 2).dice(groups.of_record[left], groups.of_record[right + len(left_rows)])


@dataclass(frozen=True)
class BlockedModel(Model):
    """A model of the blocked pairs alone, in which a field agrees or does not. A missing value does not."""

    def level_names(self, field: Field) -> dict[int, str]:
        return {EQUAL: "agree", DIFFERENT: "disagree"}


def fit_blocked(comparison: Agreements) -> BlockedModel:
    """Fit the paper's model to the blocked pairs, from the paper's starting values."""
    levels, counts = comparison.pattern_totals
    u = np.array([_START_U_OF_SEX if _is_sex(comparison, k) else _START_U for k in range(len(comparison.fields))])
    # The paper's printed starting values show that it counts the records that are in a blocked pair.
    blocked = comparison.small.counts @ (np.bincount(comparison.small_row, minlength=len(comparison.small)) > 0)
    return fit_agreements(comparison.fields, _agreeing(levels), counts, u, float(blocked / max(counts.sum(), 1)))


def fit_agreements(fields: tuple[Field, ...], agree: Bools, counts: Floats, u: Floats, p: float) -> BlockedModel:
    """EM on the counts of agreement patterns, from the given u and p, until no m or u moves."""
    m, p = np.full(len(fields), _START_M), min(p, _MOST_START_P)
    iterations, change = 0, np.inf
    while counts.any() and change >= _TOLERANCE and iterations < _MOST_ITERATIONS:
        odds = p / (1 - p) * np.where(agree, m / u, (1 - m) / (1 - u)).prod(axis=1)
        matched, unmatched = counts * odds / (1 + odds), counts / (1 + odds)
        fitted = np.array([_share(pairs @ agree, pairs.sum()) for pairs in (matched, unmatched)])
        change, iterations = np.abs(fitted - [m, u]).max(), iterations + 1
        (m, u), p = fitted, float(_share(matched.sum(), counts.sum()))
    m, u = (np.where(_agreeing(np.arange(LEVELS)), chance[:, None], 1 - chance[:, None]) for chance in (m, u))
    blocked = float(counts.sum())
    return BlockedModel(fields, m, u, p * blocked, blocked, iterations, bool(change < _TOLERANCE), restrained=False)


def _share(some: Floats, pairs: float) -> Floats:
    """`some / pairs`, kept half a pair from 0 and 1, where small files would give an infinite weight."""
    margin = 0.5 / (pairs + 1)
    return np.clip(some / pairs, margin, 1 - margin)


def _levenshtein_levels(left: Array, right: Array, longest: Ints) -> Array:
    """CLOSE where the similarity, 1 - edits / the longer length, is at least 0.9."""
    edits = process.cpdist(left, right, scorer=distance.Levenshtein.distance, dtype=np.int32)
    return np.where(10 * edits <= longest, CLOSE, DIFFERENT)


def _agreeing(levels: Array) -> Bools:
    return (levels == EQUAL) | (levels == CLOSE)


def _is_sex(comparison: Agreements, field: int) -> bool:
    """Whether two values cover nearly every record. Names for this column vary too much to go by."""
    counts = np.sort(comparison.small.value_counts(field, comparison.values[field])[1:])
    return comparison.fields[field].kind == "exact" and bool(counts[-2:].sum() >= 0.95 * counts.sum())
