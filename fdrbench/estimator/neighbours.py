"""How closely records resemble the large file's own records.

Two records of one file are different people, so this needs no labels. A real record is compared with the
rest of its file, and a perfect decoy would resemble that file exactly as much.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.arrays import Array, Floats, Ints, row_keys
from fdrbench.matching.comparer import Comparer, Comparison
from fdrbench.matching.levels import MISSING
from fdrbench.matching.model import Model, likelihood_ratios

_EM_ROUNDS = 15


@dataclass(frozen=True)
class Neighbours:
    """Some records' candidates in the large file."""

    comparison: Comparison
    #: For each candidate, the number of the large file's records that it stands for.
    others: Ints
    #: Each candidate's likelihood ratio, divided by the size of the large file.
    strength: Floats

    @classmethod
    def find(cls, comparer: Comparer, records: pd.DataFrame, model: Model, real: bool) -> "Neighbours":
        """`comparer` indexes the large file. A `real` record is part of that file, and is left out of it."""
        comparison = comparer.compare(records)
        file = comparison.small
        frequencies = np.zeros((len(comparison.fields), max(comparison.values)))
        for k, values in enumerate(comparison.values):
            counts = file.value_counts(k, values)
            frequencies[k, :values] = np.maximum(counts - real, 1) / max(counts[1:].sum(), 1)
        others = file.counts[comparison.small_row] - real * _identical(comparison)
        return cls(comparison, others, likelihood_ratios(comparison, model, frequencies) / file.records)

    @property
    def closeness(self) -> Floats:
        """Each record's total strength: about 1 where a linker would start to take it for a copy."""
        return self._per_record(self.others * self.strength)

    @property
    def twins(self) -> Floats:
        """How many of the large file's records are identical to each record."""
        return self._per_record(self.others * _identical(self.comparison))

    def excess_rates(self, model: Model, donors: Ints | None = None) -> pd.Series:
        """By pattern, the pairs per record that independent fields do not explain. Donors do not count."""
        comparison = self.comparison
        pairs = self.others * comparison.large.counts[comparison.large_row]
        if donors is not None:
            pairs = np.maximum(pairs - self._donor_pairs(donors), 0)
        pattern, levels = comparison.patterns
        rarity = self.strength / match_chances(model, levels)[pattern]
        excess: Array = np.bincount(pattern, pairs) / 2
        for _ in range(_EM_ROUNDS):
            odds = (excess / comparison.large.records)[pattern] * rarity
            excess = np.bincount(pattern, pairs * odds / (1 + odds))
        return pd.Series(excess / comparison.large.records, index=row_keys(levels))

    def _per_record(self, values: Array) -> Floats:
        rows = self.comparison.large
        return np.bincount(self.comparison.large_row, values, len(rows)).astype(np.float64)[rows.of_record]

    def _donor_pairs(self, donors: Ints) -> Ints:
        comparison, donors = self.comparison, np.sort(donors, axis=1)
        decoy, field = np.nonzero(np.diff(donors, axis=1, prepend=-1) > 0)
        pair = find_pairs(
            comparison, comparison.small.of_record[donors[decoy, field]], comparison.large.of_record[decoy]
        )
        return np.bincount(pair[pair >= 0], minlength=len(self.others))


def find_pairs(comparison: Comparison, small_row: Ints, large_row: Ints) -> Ints:
    """The position of each pair of rows among the candidates, or -1."""
    size = len(comparison.small)
    candidates = pd.Index(comparison.large_row.astype(np.int64) * size + comparison.small_row)
    return candidates.get_indexer(large_row.astype(np.int64) * size + small_row)


def match_chances(model: Model, levels: Array) -> Floats:
    """The chance that a true pair shows each pattern, given which of its values are missing."""
    return np.where(levels == MISSING, 1, model.m[np.arange(levels.shape[1]), levels]).prod(axis=1)


def _identical(comparison: Comparison) -> Array:
    return comparison.small.keys[comparison.small_row] == comparison.large.keys[comparison.large_row]
