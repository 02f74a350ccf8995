"""Move decoys' dates off those of their donors.

A stranger's birth date is often one that no other record has, and a donor's never is. A decoy that kept it would
always compete with its donor, and be linked less often than a stranger.
"""

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Bools
from fdrbench.core.dates import is_partial
from fdrbench.plugins.contracts import Sample

_WEEKS = np.array([-4, -3, -2, -1, 1, 2, 3, 4])
# With more holders than this, one more or fewer makes no difference.
_MOST_HOLDERS = 30


class DateMover:
    """Moves a decoy's dates by the same few weeks, which keeps their weekdays and the gaps between them."""

    def __init__(self, records: pd.DataFrame) -> None:
        columns = {k: column for k, (_, column) in enumerate(records.items()) if column.dtype.kind == "M"}
        self._known = {k: np.sort(column.dropna().to_numpy()) for k, column in columns.items() if column.count()}
        self._movable = {k: _movable(columns[k], known) for k, known in self._known.items()}

    def __call__(self, sample: Sample, rng: np.random.Generator) -> Sample:
        assert sample.donors is not None
        shift = rng.choice(_WEEKS, len(sample.records)).astype("m8[W]")
        for k, known in self._known.items():
            old = sample.records.iloc[:, k].to_numpy()
            new = old + shift
            # A date must not leave the period, or one of the periods, that the file covers.
            inside = (known[0] <= new) & (new <= known[-1])
            inside &= _plausible(_within(known, old, 7) - 1, _within(known, new, 7))
            moved = self._movable[k][sample.donors[:, k]] & inside
            sample.records.isetitem(k, np.where(moved, new, old))
            sample.donors[moved, k] = -1
        return sample


def _movable(column: pd.Series, known: Array) -> Bools:
    """Which records hold a date that is rare, and no commoner than the days around it. Heaps stay where they are."""
    dates = column.to_numpy()
    others = _within(known, dates, 0) - 1
    daily = (_within(known, dates, 28) - others - 1) / 56
    # A date whose day is unknown is often written as the 1st or the 15th.
    on_its_day = column.dt.day.map(column.dt.day.value_counts()).to_numpy()
    rare = (others < _MOST_HOLDERS) & ~is_partial(column)
    return _plausible(others, daily) & _plausible(on_its_day, len(known) / 28) & rare


def _within(known: Array, dates: Array, days: int) -> Array:
    """How many of the sorted `known` dates are at most this many days from each date."""
    reach = np.timedelta64(days, "D")
    return np.searchsorted(known, dates + reach, "right") - np.searchsorted(known, dates - reach)


def _plausible(count: Array, mean: Array | float) -> Bools:
    """Whether chance could give a count this high."""
    return count <= mean + 3 * np.sqrt(np.maximum(mean, 0)) + 1
