"""Fields that follow from another, as a state does from a municipality, and sex from a given name.

Counting both as evidence makes neighbours look like matches. So where a pair is equal on the finer field,
the coarser one is left out, like a missing value.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Ints
from fdrbench.core.fields import Field
from fdrbench.matching.levels import EQUAL, MISSING
from fdrbench.matching.rows import Rows

NO_PARENT = -1
_LEAST_IMPLIED = 0.9
_MOST_BY_CHANCE = 0.6
# Where few records share each value, those that do may be duplicates or relatives, who share everything.
_LEAST_SHARING = 10


def find_parents(rows: Rows, fields: Sequence[Field]) -> Ints:
    """For each exact field, the coarsest field whose equality all but implies its own, or `NO_PARENT`."""
    parents = np.full(len(fields), NO_PARENT)
    chance = [_pairs(rows, [k], [k]) / max(_pairs(rows, [], [k]), 1) for k in range(len(fields))]
    finest_first = np.argsort(chance, kind="stable").tolist()
    for position, k in enumerate(finest_first):
        if fields[k].kind == "exact" and chance[k] <= _MOST_BY_CHANCE:
            for j in finest_first[:position]:
                shared = _pairs(rows, [j], [j, k])
                if shared >= _LEAST_SHARING * rows.records and _pairs(rows, [j, k], [j, k]) >= _LEAST_IMPLIED * shared:
                    parents[k] = j
    return parents


def leave_out_implied(levels: Array, parents: Ints) -> Array:
    """Mark a field as missing, in place, in the pairs that are equal on its parent."""
    nested = np.flatnonzero(parents != NO_PARENT)
    levels[:, nested] = np.where(levels[:, parents[nested]] == EQUAL, MISSING, levels[:, nested])
    return levels


def equal_pairs(left: Rows, right: Rows, equal: list[int], present: list[int]) -> float:
    """How many pairs of records are equal on up to two fields, and have values for some."""
    sides = [left] if left is right else [left, right]
    keys = np.zeros(sum(map(len, sides)), np.int64)
    for k in equal:
        keys = keys << 32 | np.concatenate([rows.codes[:, k] for rows in sides])
    groups = pd.factorize(keys)[0] if len(equal) > 1 else keys
    sizes = [
        np.bincount(group, _holding(rows, present), groups.max() + 1)
        for rows, group in zip(sides, np.split(groups, [len(left)]), strict=False)
    ]
    return float((sizes[0] * sizes[-1]).sum())


def _pairs(rows: Rows, equal: list[int], present: list[int]) -> float:
    """`equal_pairs` within one file, without each record's pair with itself."""
    return equal_pairs(rows, rows, equal, present) - float(_holding(rows, present).sum())


def _holding(rows: Rows, present: list[int]) -> Ints:
    """Each row's number of records, or 0 if it lacks one of these fields."""
    return reduce(np.multiply, [rows.codes[:, k] > 0 for k in present], rows.counts)
