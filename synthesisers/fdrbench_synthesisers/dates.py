"""Move decoys' dates off those of their donors.

A stranger's birth date is often one that no other record has, and a donor's never is. A decoy that kept it would
always compete with its donor, and be linked less often than a stranger.
"""

import numpy as np
import pandas as pd

from fdrbench.arrays import Array, Bools
from fdrbench.plugins.contracts import Sample

_WEEKS = np.array([-4, -3, -2, -1, 1, 2, 3, 4])
_REACH = np.timedelta64(28, "D")
# With more holders than this, one more or fewer makes no difference.
_MOST_HOLDERS = 30


def movable(column: pd.Series) -> Bools:
    """Which records hold a date that is rare, and no commoner than the days around it. Heaps stay where they are."""
    if column.dtype.kind != "M":
        return np.zeros(len(column), bool)
    dates, known = column.to_numpy(), np.sort(column.dropna().to_numpy())
    others = np.searchsorted(known, dates, "right") - np.searchsorted(known, dates) - 1
    daily = (np.searchsorted(known, dates + _REACH, "right") - np.searchsorted(known, dates - _REACH) - others - 1) / 56
    # A date whose day is unknown is often written as the 1st or the 15th.
    on_its_day = column.dt.day.map(column.dt.day.value_counts()).to_numpy()
    return _plausible(others, daily) & _plausible(on_its_day, len(known) / 28) & (others < _MOST_HOLDERS)


def move_dates(sample: Sample, movable: Bools, rng: np.random.Generator) -> Sample:
    """Move a decoy's dates by the same few weeks, which keeps their weekdays and the gaps between them."""
    assert sample.donors is not None
    records, moved = sample.records, np.take_along_axis(movable, sample.donors, axis=0)
    shift = rng.choice(_WEEKS, len(records)).astype("m8[W]")
    for k in np.flatnonzero(moved.any(axis=0)):
        records.isetitem(k, records.iloc[:, k].to_numpy() + shift * moved[:, k])
    return Sample(records, np.where(moved, -1, sample.donors))


def _plausible(count: Array, mean: Array | float) -> Bools:
    return count <= mean + 3 * np.sqrt(mean) + 1
