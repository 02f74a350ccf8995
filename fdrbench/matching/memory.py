"""The candidates of the rows that were compared so far, which later runs look up."""

from dataclasses import dataclass

import numpy as np

from fdrbench.core.arrays import Array, Ints, in_chunks, ranges


@dataclass(frozen=True)
class Memory:
    """The row with the key at position r owns pairs `starts[r]` to `starts[r + 1]` of each column."""

    keys: Array
    starts: Ints
    #: They may have room after the last pair, so that new rows need no copy of the old.
    columns: tuple[Array, ...]

    def extended(self, more: Memory) -> Memory:
        """With the rows of a memory that has no spare room. This overwrites any earlier extension."""
        end = int(self.starts[-1])
        columns = tuple(_written(own, end, new) for own, new in zip(self.columns, more.columns, strict=True))
        return Memory(np.append(self.keys, more.keys), np.append(self.starts, more.starts[1:] + end), columns)

    def pairs_of(self, rows: Ints) -> list[Array]:
        """For the pairs of these rows in turn: the position in `rows`, and then each column."""
        lengths = self.starts[rows + 1] - self.starts[rows]
        starts, position = np.append(0, np.cumsum(lengths)), np.repeat(np.arange(len(rows)), lengths)
        if np.array_equal(rows, np.arange(len(rows))):
            return [position, *(column[: starts[-1]] for column in self.columns)]
        taken = [np.empty((starts[-1], *column.shape[1:]), column.dtype) for column in self.columns]

        def take(part: slice) -> None:
            pairs, start = ranges(self.starts[rows[part]], lengths[part]), starts[part.start]
            for into, column in zip(taken, self.columns, strict=True):
                into[start : start + len(pairs)] = column.take(pairs, axis=0)

        in_chunks(take, len(rows))
        return [position, *taken]


def _written(column: Array, start: int, more: Array) -> Array:
    if len(column) < start + len(more):
        roomier = np.zeros((2 * start + len(more), *column.shape[1:]), column.dtype)
        roomier[:start], column = column[:start], roomier
    column[start : start + len(more)] = more
    return column
