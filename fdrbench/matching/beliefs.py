"""Link probabilities when each record has at most one partner, by belief propagation.

See Williams and Lau (2014), Approximate evaluation of marginal association probabilities with belief
propagation. Identical records would form the shortest loops, so all the pairs between two rows are summed over
exactly. The result is exact where the candidates form no loops and no record has a twin, and for a lone pair of rows.
"""

from dataclasses import dataclass, replace

import numpy as np

from fdrbench.core.arrays import Array, Floats, Ints, filled, kernel
from fdrbench.matching.comparer import Agreements
from fdrbench.matching.counts import level_totals
from fdrbench.matching.model import PRIOR_MATCHES, Model, likelihood_ratios, maximise, starting_m
from fdrbench.matching.rows import Rows

_TOLERANCE = 1e-3
_MOST_ROUNDS = 100
_SWEEPS_PER_ROUND = 2
# Each group's pseudo-count of records, which have partners as often as the whole file's do.
_RECORDS_AT_THE_MEAN = 20


@dataclass(frozen=True)
class Beliefs:
    """The posterior of each candidate pair of rows, for any one pair of their records."""

    probability: Floats
    #: For each row of the small file and of the large, the chance that a record of it has no partner.
    single: tuple[Floats, Floats]
    #: The chance that the pair's small record is free were the large row not there, and the reverse.
    free: tuple[Floats, Floats]


def propagate(
    rows: tuple[Ints, Ints], counts: tuple[Ints, Ints], odds: Floats, sweeps: int, start: Beliefs | None = None
) -> Beliefs:
    """Pass messages between (small, large) rows. `odds` favour a pair over both its records being single.

    The messages of `start` are overwritten, since fresh memory would cost as much as the sums.
    """
    small_row, large_row = (row.astype(np.int32, copy=False) for row in rows)
    small, large = counts[0].astype(np.int32).take(small_row), counts[1].astype(np.int32).take(large_row)
    small_free, large_free = start.free if start else np.ones((2, len(odds)))
    to_small, to_large = np.empty((2, len(odds)))
    for _ in range(sweeps):
        _pull(to_large, odds, large_free, small_free, large, small)
        large_single = _cavities(large_free, large_row, to_large, len(counts[1]))
        _pull(to_small, odds, small_free, large_free, small, large)
        small_single = _cavities(small_free, small_row, to_small, len(counts[0]))

    def probability(part: slice) -> Floats:
        # The two views agree at convergence. Short of it, the lower keeps each record's total within 1.
        by_large = to_large[part] * large_single.take(large_row[part]) / small[part]
        return np.minimum(by_large, to_small[part] * small_single.take(small_row[part]) / large[part])

    return Beliefs(filled(probability, len(odds)), (small_single, large_single), (small_free, large_free))


@dataclass(frozen=True)
class Pairing:
    """The prior odds that two given single records are in fact a pair, as a factor for each row of each file."""

    small: Floats
    large: Floats

    @classmethod
    def fit(cls, comparison: Agreements, matched: tuple[Array, Array], groups: tuple[Ints, Ints]) -> Pairing:
        """`matched` counts each row's records that have a partner. Each group of rows has its own rate of that."""
        files = comparison.small, comparison.large
        small, large = map(_match_rates, files, matched, groups, strict=True)
        return cls(small / (1 - small + 1 / files[0].records), 1 / (files[1].records * (1 - large) + 1))

    def odds(self, pairs: Agreements) -> Floats:
        small, large = pairs.small_row, pairs.large_row
        return filled(lambda part: self.small.take(small[part]) * self.large.take(large[part]), len(small))


def fit_beliefs(
    comparison: Agreements,
    model: Model,
    frequencies: Floats | None,
    discount: Floats | float = 1.0,
    groups: tuple[Ints, Ints] | None = None,
) -> tuple[Model, Pairing, Beliefs]:
    """Refit a model by EM under the one-to-one constraint. `discount` divides each candidate's odds."""
    beliefs = None
    rows = comparison.small_row, comparison.large_row.astype(np.int32)
    counts = small, large = comparison.small.counts, comparison.large.counts
    groups = groups or (np.zeros_like(small), np.zeros_like(large))
    pattern, patterns = comparison.patterns
    totals, most = level_totals(comparison), min(map(np.sum, counts))
    prior = starting_m(model.fields, totals, float(most)) * (most if model.restrained else PRIOR_MATCHES)
    model = replace(model, matches=min(model.matches, 0.8 * most), iterations=0, converged=False)
    pairing = Pairing.fit(
        comparison, (model.matches * small / small.sum(), model.matches * large / large.sum()), groups
    )
    while not model.converged and model.iterations < _MOST_ROUNDS:
        odds = likelihood_ratios(comparison, model, frequencies) * pairing.odds(comparison) / discount
        beliefs = propagate(rows, counts, odds, _SWEEPS_PER_ROUND, beliefs)
        expected = beliefs.probability * comparison.copies
        by_row = np.bincount(rows[0], expected, len(small)), np.bincount(rows[1], expected, len(large))
        pairing, matched = Pairing.fit(comparison, by_row, groups), np.bincount(pattern, expected).astype(np.float64)
        m, u = maximise(patterns, matched, totals, prior)
        change = max(np.abs(m - model.m).max(), abs(matched.sum() - model.matches) / most)
        model = replace(
            model, m=m, u=u, matches=matched.sum(), iterations=model.iterations + 1, converged=bool(change < _TOLERANCE)
        )
    odds = likelihood_ratios(comparison, model, frequencies) * pairing.odds(comparison) / discount
    return model, pairing, propagate(rows, counts, odds, 5 * _SWEEPS_PER_ROUND, beliefs)


def _match_rates(rows: Rows, matched: Array, group: Ints) -> Floats:
    imagined = _RECORDS_AT_THE_MEAN * matched.sum() / rows.records
    rates = (np.bincount(group, matched) + imagined) / (np.bincount(group, rows.counts) + _RECORDS_AT_THE_MEAN)
    return np.minimum(rates, 1)[group]


@kernel
def _pull(pulls: Floats, odds: Floats, own_free: Floats, other_free: Floats, own: Ints, other: Ints) -> None:
    """Fill in the odds that a record of one row has its partner in the other row, against its being single."""
    for pair in range(len(odds)):
        n, m, pull = own[pair], other[pair], odds[pair] * other_free[pair]
        # With Z(n, m) the total weight of the matchings between n and m records, Z(n, m) = Z(n - 1, m) +
        # m x Z(n - 1, m - 1), and the ratio Z(n - 1, m - 1) / Z(n - 1, m) is wanted. It is a continued fraction.
        x, ratio = pull * own_free[pair], 1.0
        for k in range(min(n - 2, m - 1), -1, -1):
            rivals, rest = n - 1 - k, m - k
            ratio = 1 / (1 + rivals * x / (1 + (rest - 1) * x * ratio))
        pulls[pair] = m * pull * ratio


@kernel
def _cavities(without: Floats, row: Ints, pulls: Floats, rows: int) -> Floats:
    """The chance that a row's record is single. The same is filled in `without` each one of its pairs."""
    # Odds span dozens of powers of ten. Holding each row's largest term apart avoids subtracting it.
    sums, single = np.zeros((rows, 2)), np.zeros(rows)
    for pair in range(len(row)):
        largest = sums[row[pair], 0]
        sums[row[pair], 0] = max(pulls[pair], largest)
        sums[row[pair], 1] += min(pulls[pair], largest)
    for pair in range(len(row)):
        without[pair] = 1 / (1 + sums[row[pair], 1] + (sums[row[pair], 0] - pulls[pair]))
    for each in range(rows):
        single[each] = 1 / (1 + sums[each, 1] + sums[each, 0])
    return single
