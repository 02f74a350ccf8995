"""Pairs whose names agree crosswise, as when a clerk swaps two surnames, or a given name and a surname."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Floats, Ints, first_rows
from fdrbench.matching.comparer import Agreements, Comparer
from fdrbench.matching.levels import ALIKE, CLOSE, DIFFERENT, EQUAL, NEAR

# EM's start and length. It has one parameter, and soon forgets both.
_FIRST_RATE, _ROUNDS = 0.01, 10


def uncrossed(comparer: Comparer, large: pd.DataFrame, pairs: Agreements) -> Iterator[tuple[Ints, Agreements]]:
    """For each two name fields, the pairs that agree only crosswise, and their comparison with those put right."""
    names = {k: field.name for k, field in enumerate(pairs.fields) if field.kind == "name"}
    for j, k in combinations(names, 2):
        apart = np.flatnonzero(np.isin(pairs.levels[:, [j, k]], (DIFFERENT, ALIKE)).all(axis=1))
        if len(apart):
            records = large.iloc[first_rows(pairs.large.of_record, len(pairs.large))[pairs.large_row[apart]]]
            rows = comparer.rows_of(records.rename(columns={names[j]: names[k], names[k]: names[j]}))
            swapped = comparer.of_pairs(replace(pairs, large=rows), pairs.small_row[apart], rows.of_record)
            kept = np.flatnonzero(np.isin(swapped.levels[:, [j, k]], (EQUAL, CLOSE, NEAR)).all(axis=1))
            yield apart[kept], swapped[kept]


def crossing_rate(odds: Floats, matches: float) -> float:
    """The share of matches with crossed names, by EM. `odds` would be each pair's, were all matches crossed."""
    rate = _FIRST_RATE
    for _ in range(_ROUNDS):
        rate = min(float((rate * odds / (1 + rate * odds)).sum()) / max(matches, 1), 1)
    return rate
