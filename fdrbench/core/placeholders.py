"""Values that stand for "not known", such as UNKNOWN with 1900-01-01. Agreement on them is no evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Bools, Ints, sample_rows

# A placeholder that is too rare for a sample of this size gives too few pairs to matter.
_MOST_RECORDS = 100_000
# It is one of its field's commonest values, and has at least so many holders in each file.
_COMMONEST, _FEWEST_HOLDERS = 12, 5
# Two placeholders go together in over half of each one's records, and this many times as often as otherwise.
_LIFT = 20
# Real values that go together, such as towns and their counties, do so throughout their fields.
_MOST_USUAL_SHARE = 0.25
# An identifier's placeholder needs no companion: it is this many times as common as the other commonest values.
_SPIKE, _MOST_HOLDERS_OF_IDENTIFIERS = 10, 2


@dataclass(frozen=True)
class Placeholders:
    """By field, its placeholders."""

    values: dict[str, Array]

    @classmethod
    def find(cls, a: pd.DataFrame, b: pd.DataFrame) -> Placeholders:
        """Those that both files share. One person's many records are not taken for them, since one file has few."""
        sides = [frame.iloc[sample_rows(len(frame), _MOST_RECORDS)] for frame in (a, b)]
        fields = {name: _Common.of([side[name].to_numpy() for side in sides]) for name in a}
        found = {name: field.spikes() for name, field in fields.items()}
        for one, other in combinations(fields, 2):
            together = fields[one].go_with(fields[other]) & fields[other].go_with(fields[one]).T
            found[one] |= together.any(axis=1)
            found[other] |= together.any(axis=0)
        return cls({name: fields[name].values[chosen] for name, chosen in found.items() if chosen.any()})

    def holders(self, column: pd.Series) -> Bools:
        """Which of a field's values are placeholders."""
        return column.isin(self.values.get(str(column.name), [])).to_numpy()

    def blanked(self, records: pd.DataFrame) -> pd.DataFrame:
        """The records, with missing values in their place."""
        columns = {}
        for name in self.values:
            column = records[name].astype(float) if records[name].dtype.kind == "i" else records[name]
            columns[name] = column.mask(self.holders(column), None if column.dtype.kind == "O" else np.nan)
        return records.assign(**columns) if columns else records


@dataclass(frozen=True)
class _Common:
    """A field's commonest values, by the count in the file that has fewer."""

    values: Array
    holders: Ints
    #: Each record's position among them. Other values are one past the end, and missing ones two.
    places: Ints
    identifying: bool

    @classmethod
    def of(cls, columns: Sequence[Array]) -> _Common:
        codes, values = pd.factorize(np.concatenate(columns))
        counts = [np.bincount(part + 1, minlength=len(values) + 1)[1:] for part in np.split(codes, [len(columns[0])])]
        holders = np.minimum(*counts)
        top = np.lexsort((-(counts[0] + counts[1]), -holders))[:_COMMONEST]
        place = np.append(np.full(len(values), len(top)), len(top) + 1)
        place[top] = np.arange(len(top))
        identifying = len(values) > _COMMONEST * _SPIKE and holders[top[-1]] <= _MOST_HOLDERS_OF_IDENTIFIERS
        return cls(values[top], holders[top], place[codes], bool(identifying))

    def spikes(self) -> Bools:
        return self.identifying & (self.holders >= _SPIKE * _MOST_HOLDERS_OF_IDENTIFIERS)

    def go_with(self, other: _Common) -> Bools:
        """`[value, other value]`: whether the first brings the second, as the rest of this field's values do not."""
        shape = len(self.values) + 2, len(other.values) + 2
        table = np.bincount(self.places * shape[1] + other.places, minlength=np.prod(shape)).reshape(shape)[:-1, :-1]
        with_it, without = table[:-1], table.sum(axis=0) - table[:-1]
        shares, otherwise = (
            part[:, :-1] / np.maximum(part.sum(axis=1, keepdims=True), 1) for part in (with_it, without)
        )
        brings = (shares > 0.5) & (shares > _LIFT * otherwise) & (self.holders >= _FEWEST_HOLDERS)[:, None]
        brings &= (with_it.sum(axis=1) < without.sum(axis=1))[:, None]
        return brings & (np.count_nonzero(shares > 0.5) <= max(_MOST_USUAL_SHARE * len(shares), 1))
