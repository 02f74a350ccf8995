"""The Fellegi-Sunter model: fitted by EM on pattern counts, and scored with term frequencies."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fdrbench.core.arrays import Array, Bools, Floats, Ints, filled, kernel
from fdrbench.core.fields import Field
from fdrbench.matching.comparer import Agreements
from fdrbench.matching.counts import level_totals, pattern_counts
from fdrbench.matching.levels import CLOSE, DIFFERENT, EQUAL, LEVEL_NAMES, LEVELS, MISSING

_START_EQUAL = 0.85
# Equal pairs for each record of the smaller file. With fewer, most matches cannot be equal.
_SELDOM_EQUAL = 0.25
# Imaginary matches at the starting values. They keep tiny files from fitting an m of exactly 0 or 1.
PRIOR_MATCHES = 4.0
_MOST_EXCESS = 1.02
_RESTRAINT = 3.0
_TOLERANCE = 1e-6
_MOST_ITERATIONS = 5000


@dataclass(frozen=True)
class Model:
    """`m[field, level]` and `u[field, level]` are a level's chances in matches and non-matches."""

    fields: tuple[Field, ...]
    m: Floats
    u: Floats
    matches: float
    pairs: float
    iterations: int
    converged: bool
    #: Whether m was held near its starting values, because free EM found more matches than records.
    restrained: bool

    @property
    def ratios(self) -> Floats:
        """m / u for each field and level, and 1 for missing values, which neither agree nor disagree."""
        return _ratios(self.m, self.u)

    @property
    def prior_odds(self) -> float:
        return self.matches / max(self.pairs - self.matches, 0.5)

    def level_names(self, field: Field) -> dict[int, str]:
        return LEVEL_NAMES[field.kind]

    def describe(self) -> dict[str, Any]:
        weights = np.log2(self.ratios)
        return {
            "converged": self.converged,
            "restrained": self.restrained,
            "iterations": self.iterations,
            "matches": self.matches,
            "pairs": self.pairs,
            "p": self.matches / self.pairs if self.pairs else None,
            "levels": [
                {"field": field.name, "level": name, "m": self.m[k, n], "u": self.u[k, n], "weight": weights[k, n]}
                for k, field in enumerate(self.fields)
                for n, name in self.level_names(field).items()
            ],
        }


def fit_model(comparison: Agreements) -> Model:
    """Fit the model to a comparison of two files."""
    sizes = comparison.small.records, comparison.large.records
    patterns, counts = pattern_counts(comparison)
    return fit_counts(comparison.fields, patterns, counts, level_totals(comparison), sizes)


def fit_counts(
    fields: tuple[Field, ...], patterns: Array, counts: Floats, totals: Floats, sizes: tuple[int, int]
) -> Model:
    """Fit m, u and the number of matches. Pairs that are in `totals` but not in `counts` are non-matches."""
    pairs, most = float(sizes[0] * sizes[1]), float(min(sizes))
    for restrained in (False, True):
        prior = starting_m(fields, totals, most) * (_RESTRAINT * most if restrained else PRIOR_MATCHES)
        m, u, matches, iterations = _expectation_maximisation(patterns, counts, totals, prior, pairs, most)
        # Too many matches means that EM has fitted dependence between fields, such as age and education.
        if matches <= _MOST_EXCESS * most:
            break
    return Model(fields, m, u, min(matches, most), pairs, iterations, iterations < _MOST_ITERATIONS, restrained)


def starting_m(fields: tuple[Field, ...], totals: Floats, most: float) -> Floats:
    """Matches mostly agree: exactly or, in a measurement that is seldom equal in any pair, at its best grades."""
    m = np.zeros((len(fields), LEVELS))
    for k, field in enumerate(fields):
        levels = list(LEVEL_NAMES[field.kind])
        measured = (
            field.kind in ("number", "coordinates", "text", "measurement") and totals[k, EQUAL] < _SELDOM_EQUAL * most
        )
        best = levels[: (len(levels) + 1) // 2] if measured else [EQUAL]
        m[k, levels] = (1 - _START_EQUAL) / (len(levels) - len(best))
        m[k, best] = _START_EQUAL / len(best)
    return m


def value_frequencies(comparison: Agreements) -> Floats:
    """`[field, code]`: the share of the large file's records that hold each value."""
    frequencies = np.zeros((len(comparison.fields), max(comparison.values)))
    for k, values in enumerate(comparison.values):
        counts = comparison.large.value_counts(k, values)
        frequencies[k, :values] = np.maximum(counts, 1) / max(counts[1:].sum(), 1)
    return frequencies


def likelihood_ratios(comparison: Agreements, model: Model, frequencies: Floats | None) -> Floats:
    """How much likelier each candidate's agreement is in a match, allowing for `frequencies` if given."""
    if frequencies is None:
        pattern, levels = comparison.patterns
        return model.ratios[np.arange(len(model.fields)), levels].prod(axis=1)[pattern]
    codes = comparison.small.codes, comparison.large.codes
    is_name = np.array([field.kind == "name" for field in model.fields])
    ratios, m_equal = model.ratios, model.m[:, EQUAL].copy()

    def of(part: slice) -> Floats:
        rows = comparison.small_row[part], comparison.large_row[part]
        return _frequency_ratios(comparison.levels[part], rows, codes, ratios, m_equal, frequencies, is_name)

    return filled(of, len(comparison.levels))


@kernel
def _frequency_ratios(
    levels: Array,
    rows: tuple[Ints, Ints],
    codes: tuple[Ints, Ints],
    ratios: Floats,
    m_equal: Floats,
    frequencies: Floats,
    is_name: Bools,
) -> Floats:
    result = np.ones(len(levels))
    small_row, large_row = rows
    small, large = codes
    for pair in range(len(levels)):
        for k in range(len(ratios)):
            level = levels[pair, k]
            ratio = ratios[k, level]
            if level == EQUAL:
                ratio = m_equal[k] / frequencies[k, large[large_row[pair], k]]
            elif level >= CLOSE and is_name[k]:
                # A misspelt common name is often someone else of that name, so it counts for less.
                common = max(frequencies[k, small[small_row[pair], k]], frequencies[k, large[large_row[pair], k]])
                ratio = 1 / (1 / ratio + common / m_equal[k])
            result[pair] *= ratio
        result[pair] = min(result[pair], 1e100)
    return result


@kernel
def _ratios(m: Floats, u: Floats) -> Floats:
    ratios = np.ones(m.shape)
    for k in range(len(m)):
        for level in range(len(m[k])):
            if u[k, level] > 0:
                ratios[k, level] = m[k, level] / u[k, level]
    return ratios


@kernel
def maximise(patterns: Array, matched: Floats, totals: Floats, prior: Floats) -> tuple[Floats, Floats]:
    """EM's M step: m and u, from the expected number of matches with each pattern."""
    m, u = np.zeros(prior.shape), np.zeros(prior.shape)
    for row in range(len(patterns)):
        for k in range(len(m)):
            m[k, patterns[row, k]] += matched[row]
    for k in range(len(m)):
        m[k, MISSING] = m_sum = u_sum = 0.0
        for level in range(len(m[k])):
            if prior[k, level] > 0:
                # The graded levels' totals come from chance rates, so they hold no matches.
                u[k, level] = max(totals[k, level] - m[k, level] * (level < CLOSE), 0.5)
                m[k, level] += prior[k, level]
                m_sum, u_sum = m_sum + m[k, level], u_sum + u[k, level]
        # Agreement is never evidence against a match, so the two classes cannot swap roles.
        switched = m[k, EQUAL] / m_sum < u[k, EQUAL] / u_sum and m[k, DIFFERENT] / m_sum > u[k, DIFFERENT] / u_sum
        for level in range(len(m[k])):
            u[k, level] /= u_sum
            m[k, level] = u[k, level] if switched else m[k, level] / m_sum
        # Where all values are near each other, strangers never differ, and only the prior says that matches do.
        if m[k, DIFFERENT] > u[k, DIFFERENT]:
            for level in range(len(m[k])):
                if prior[k, level] > 0:
                    m[k, DIFFERENT] = min(m[k, DIFFERENT], u[k, DIFFERENT] * min(m[k, level] / u[k, level], 1))
    return m, u


@kernel
def _expectation_maximisation(
    patterns: Array, counts: Floats, totals: Floats, prior: Floats, pairs: float, most: float
) -> tuple[Floats, Floats, float, int]:
    matched = np.zeros(len(counts))
    m, u = maximise(patterns, matched, totals, prior)
    matches, total, iteration, change = most / 2, 0.0, 0, 1.0
    while change > _TOLERANCE and iteration < _MOST_ITERATIONS:
        ratios, total = _ratios(m, u), 0.0
        for row in range(len(counts)):
            odds = matches / max(pairs - matches, 0.5)
            for k in range(len(m)):
                odds *= ratios[k, patterns[row, k]]
            matched[row] = counts[row] / (1 + 1 / odds)
            total += matched[row]
        new_m, u = maximise(patterns, matched, totals, prior)
        change = abs(min(total, most) - matches) / most
        for k in range(len(m)):
            for level in range(len(m[k])):
                change = max(change, abs(new_m[k, level] - m[k, level]))
        m, matches, iteration = new_m, min(total, most), iteration + 1
    return m, u, total, iteration
