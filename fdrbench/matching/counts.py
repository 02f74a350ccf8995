"""Counts of agreement patterns and levels, without a table of all pairs."""

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Floats, Ints, dot
from fdrbench.matching.comparer import Agreements
from fdrbench.matching.levels import DIFFERENT, EQUAL, MISSING
from fdrbench.matching.nesting import NO_PARENT, equal_pairs, leave_out_implied
from fdrbench.matching.rows import Rows

_MOST_GROUPINGS = 256
_MOST_GROUPED_ROWS = 10_000_000


def pattern_counts(comparison: Agreements) -> tuple[Array, Floats]:
    """Patterns and their counts: over all pairs if a few exact fields allow it, else over the candidates."""
    if _countable(comparison):
        counts = all_pair_counts(comparison.small, comparison.large)
        return leave_out_implied(np.argwhere(counts > 0).astype(np.uint8), comparison.parents), counts[counts > 0]
    return comparison.pattern_totals


def all_pair_counts(small: Rows, large: Rows) -> Floats:
    """Count all pairs by inclusion and exclusion: one axis per field, indexed by missing, equal or different.

    Grouping the rows counts the pairs that are equal on some fields and present on others, whatever the
    rest do. Differences of those counts give each exact pattern.
    """
    columns = np.concatenate([small.codes, large.codes]).T.copy()
    in_small = np.append(small.counts, np.zeros(len(large))).astype(np.float64)
    in_large: Floats = np.append(np.zeros(len(small)), large.counts)
    has_missing = _has_missing(small, large)

    def count(field: int, rows: Ints, group: Ints) -> Floats:
        if field == len(columns):
            return np.asarray(dot(np.bincount(group, in_small[rows]), np.bincount(group, in_large[rows])))
        present = anything = count(field + 1, rows, group)
        if has_missing[field]:
            kept = columns[field, rows] > 0
            rows, group = rows[kept], group[kept]
            present = count(field + 1, rows, group)
        values = columns[field, rows]
        refined = group * (int(values.max(initial=0)) + 1) + values
        equal = count(field + 1, rows, refined if refined.max(initial=0) < len(rows) else pd.factorize(refined)[0])
        return np.stack([{MISSING: anything - present, EQUAL: equal, DIFFERENT: present - equal}[n] for n in range(3)])

    return count(0, np.arange(columns.shape[1]), np.zeros(columns.shape[1], np.int64))


def level_totals(comparison: Agreements) -> Floats:
    """How many of all pairs reach each level of each field. Graded levels are estimated, the rest exact."""
    totals = comparison.chance.copy()
    for k, values in enumerate(comparison.values):
        small, large = (rows.value_counts(k, values)[1:] for rows in (comparison.small, comparison.large))
        equal, present = dot(small, large), small.sum() * large.sum()
        if (j := comparison.parents[k]) != NO_PARENT:
            equal -= equal_pairs(comparison.small, comparison.large, [j, k], [j, k])
            present -= equal_pairs(comparison.small, comparison.large, [j], [j, k])
        totals[k] *= present - equal
        totals[k, EQUAL] = equal
    return totals


def _countable(comparison: Agreements) -> bool:
    groupings = float(np.prod(2.0 + _has_missing(comparison.small, comparison.large)))
    exact = all(field.kind == "exact" for field in comparison.fields)
    return exact and groupings <= min(_MOST_GROUPINGS, _MOST_GROUPED_ROWS / len(comparison.small))


def _has_missing(small: Rows, large: Rows) -> Array:
    return np.asarray(~(small.codes.all(axis=0) & large.codes.all(axis=0)))
