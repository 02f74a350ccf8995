"""A file's distinct rows. Records with equal values are compared once, however many there are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Ints, first_rows, ranges, row_keys

# More rows than this outgrow the processor's cache.
_CACHED_ROWS = 200_000


@dataclass(frozen=True)
class Rows:
    """Distinct rows of value codes, how many records share each, and each record's row."""

    codes: Ints
    keys: Array
    counts: Ints
    of_record: Ints

    @classmethod
    def from_codes(cls, columns: list[Ints]) -> Rows:
        codes = np.column_stack(columns)
        of_record, keys = pd.factorize(row_keys(codes))
        codes = codes[first_rows(of_record, len(keys))]
        if len(keys) > _CACHED_ROWS:
            # Rows that share their finest field are mostly paired with each other, so they are kept close together.
            order = np.argsort(codes[:, codes.max(axis=0).argmax()].astype(np.int64) << 32 | np.arange(len(keys)))
            codes, keys, of_record = codes[order], keys[order], first_rows(order, len(order))[of_record]
        return cls(codes, keys, np.bincount(of_record), of_record)

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def records(self) -> int:
        return len(self.of_record)

    def value_counts(self, field: int, values: int) -> Array:
        """How many records hold each of a field's `values` codes."""
        return np.bincount(self.codes[:, field], self.counts, minlength=values)

    def members(self, rows: Ints) -> Ints:
        """The records of each of these rows in turn."""
        return self._by_row[ranges((np.cumsum(self.counts) - self.counts)[rows], self.counts[rows])]

    @cached_property
    def _by_row(self) -> Ints:
        return np.argsort(self.of_record.astype(np.int64) * self.records + np.arange(self.records))


def member_pairs(left: Rows, right: Rows, left_row: Ints, right_row: Ints) -> tuple[Ints, Ints, Ints]:
    """Expand pairs of rows to (left record, right record, the position of the pair that they came from)."""
    pair = np.repeat(np.arange(len(left_row)), left.counts[left_row])
    repeats = right.counts[right_row[pair]]
    return np.repeat(left.members(left_row), repeats), right.members(right_row[pair]), np.repeat(pair, repeats)
