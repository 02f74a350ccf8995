"""What the large file's own records say about decoys, relatives and duplicates."""

from functools import cached_property

import numpy as np
import pandas as pd

from fdrbench.arrays import Array, Bools, Floats, Ints, row_keys, sample_rows
from fdrbench.estimator.neighbours import Neighbours, match_chances
from fdrbench.matching.comparer import Comparer
from fdrbench.matching.levels import EQUAL
from fdrbench.matching.model import Model
from fdrbench.matching.rows import Rows
from fdrbench.plugins.contracts import Sample

_MOST_SAMPLED = 30_000
_CLOSENESS_CUTS = 10.0 ** np.array([-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3])
# Copying is left alone below the first share of decoys, and corrected in full above the second.
_COPYING_RANGE = (0.04, 0.10)
# Real records must resemble each other this many times as often as decoys do before the excess counts.
_MARGIN = 1.5


class Resemblance:
    """Samples of real records and of decoys, each compared with the large file.

    `yardstick` holds decoys from the default synthesiser, which show what chance alone does. Taking that from
    the run's own `decoys` would pass a poor synthesiser's faults off as relatives and duplicates.
    """

    def __init__(self, comparer: Comparer, decoys: pd.DataFrame, yardstick: Sample, model: Model) -> None:
        """`comparer` indexes the large file."""
        self._comparer, self._decoys, self._model = comparer, decoys, model
        self._real, self._fake = self._sample(comparer.small, real=True), self._sample(decoys)
        self._chance = self._fake if yardstick.records is decoys else self._sample(yardstick.records)
        donors = yardstick.donors
        self._donors = None if donors is None else donors[sample_rows(len(donors), _MOST_SAMPLED)]

    @property
    def copying(self) -> float:
        """The share of decoys that are near-copies of some real record, beyond what chance explains."""
        return float(self._surplus[_CLOSENESS_CUTS >= 1].max())

    def weights(self, decoys: Ints) -> Floats:
        """How much each of these decoys counts: less if it is a near-copy, and the others more."""
        strength = np.interp(self._surplus.max(), _COPYING_RANGE, (0, 1))
        if strength == 0 or len(decoys) == 0:
            return np.ones(len(decoys))
        from scipy.optimize import isotonic_regression

        real, fake = self._strata
        ratios = (real * fake.sum() / real.sum() + 0.5) / (fake + 0.5)
        # Weights only fall with closeness: a surplus of close real records is kin or duplicates, not copying.
        falling = isotonic_regression(ratios, weights=fake + 0.5, increasing=False).x
        which, distinct = pd.factorize(decoys)
        found = Neighbours.find(self._comparer, self._decoys.iloc[distinct], self._model, real=False)
        return (1 + strength * (falling - 1))[_stratum(found)][which]

    @cached_property
    def duplicates(self) -> float:
        """The large file's `duplicate_share`."""
        return self.duplicate_share(self._comparer.rows)

    def duplicate_share(self, rows: Rows) -> float:
        """The share of a file's records that seem to repeat another's person.

        Duplication strikes rare records as often as common ones, and chance does not, so only the rarer
        half of the file is looked at.
        """
        rare = _is_rare(rows, rows.codes)
        twinned = np.average(rows.counts[rare] > 1, weights=rows.counts[rare])
        if twinned <= _MARGIN * self._chance_of_twin + 2 * np.sqrt(2 * twinned / rows.counts[rare].sum()):
            return 0.0
        return float(min((twinned - self._chance_of_twin) / self._model.m[:, EQUAL].prod(), 1))

    def kin_rates(self, levels: Array) -> Floats:
        """How many look-alikes with each pattern a real record has, beyond what decoys and duplicates explain."""
        return self._kin.reindex(row_keys(levels), fill_value=0.0).to_numpy()

    @cached_property
    def _kin(self) -> pd.Series:
        model, size = self._model, self._real.comparison.large.records
        real = self._real.excess_rates(model)
        fake = self._chance.excess_rates(model, self._donors).reindex(real.index, fill_value=0)
        copies = self.duplicates * match_chances(model, self._real.comparison.patterns[1])
        # Each pair is seen from both sides, which doubles the variance of what chance explains.
        explained = _MARGIN * (fake + copies)
        return (real - explained - 2 * np.sqrt(2 * explained / size) - 1 / size).clip(lower=0)

    @cached_property
    def _chance_of_twin(self) -> float:
        decoys = self._chance.comparison.large
        rare = _is_rare(self._comparer.rows, decoys.codes)[decoys.of_record]
        return float(np.count_nonzero(self._chance.twins[rare]) / max(rare.sum(), 1))

    @cached_property
    def _strata(self) -> list[Ints]:
        return [np.bincount(_stratum(side), minlength=len(_CLOSENESS_CUTS) + 1) for side in (self._real, self._fake)]

    @cached_property
    def _surplus(self) -> Floats:
        """At each cut, the share of decoys above it less that of real records, beyond sampling noise."""
        real, fake = self._strata
        gap = np.cumsum(real / real.sum() - fake / fake.sum())[:-1]
        return np.maximum(gap - np.sqrt(0.5 / real.sum() + 0.5 / fake.sum()), 0)

    def _sample(self, records: pd.DataFrame, real: bool = False) -> Neighbours:
        # Close relatives are rare, and matter more as files grow, so more of the real records are looked at.
        rows = sample_rows(len(records), _MOST_SAMPLED + len(records) // 4 * real)
        return Neighbours.find(self._comparer, records.iloc[rows], self._model, real)


def _stratum(neighbours: Neighbours) -> Ints:
    return np.searchsorted(_CLOSENESS_CUTS, neighbours.closeness)


def _is_rare(file: Rows, codes: Ints) -> Bools:
    """Which rows of codes are as rare as the rarer half of the file's records."""
    return _log_frequency(file, codes) <= np.median(_log_frequency(file, file.codes)[file.of_record])


def _log_frequency(file: Rows, codes: Ints) -> Floats:
    """How common each row of codes would be in the file if its fields were independent."""
    total = np.zeros(len(codes))
    for k, column in enumerate(codes.T):
        logs = np.log(np.maximum(file.value_counts(k, int(column.max()) + 1), 1) / file.records)
        total += np.where(column > 0, logs[column], 0)
    return total
