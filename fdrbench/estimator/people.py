"""A file's records, grouped by person. The model is one of people, each of whom has at most one partner."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Bools, Floats, Ints, first_rows, scramble
from fdrbench.core.links import Links

#: How the people are known: each record is taken for one, the user has a key, or the fields suggest them.
Basis = Literal["records", "key", "fields"]


@dataclass(frozen=True)
class People:
    """The people of one file, numbered from 0."""

    records: pd.DataFrame
    of_record: Ints
    basis: Basis
    #: Each record's chance of belonging to someone other than the rest of its person's.
    doubt: Floats

    @classmethod
    def of(cls, records: pd.DataFrame, key: Ints | None = None) -> People:
        of_record = np.arange(len(records)) if key is None else key
        return cls(records, of_record, "records" if key is None else "key", np.zeros(len(records)))

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def sizes(self) -> Ints:
        """Each person's number of records."""
        return np.bincount(self.of_record)

    @property
    def repeated(self) -> bool:
        return len(self) < len(self.records)

    @cached_property
    def typical(self) -> pd.DataFrame:
        """One record for each person, with their commonest value of each field."""
        if not self.repeated:
            return self.records
        columns = {name: self.records[name].to_numpy()[record] for name, (record, _) in self._commonest.items()}
        return pd.DataFrame({name: pd.Series(values, dtype=values.dtype) for name, values in columns.items()})

    @property
    def confirmed(self) -> Bools:
        """`[person, field]`: whether several of their records hold the typical value."""
        return np.column_stack([holders > 1 for _, holders in self._commonest.values()])

    @cached_property
    def _commonest(self) -> dict[Hashable, tuple[Ints, Ints]]:
        """By field and person, a record that holds that value, and how many do. All ties go to one record."""
        found: dict[Hashable, tuple[Ints, Ints]] = {}
        ties = scramble(np.arange(len(self.records)))
        for name, column in self.records.items():
            codes = pd.factorize(column)[0]
            holding = pd.factorize(self.of_record << 32 | codes + 1)[0]
            holders = np.bincount(holding)[holding] * (codes >= 0)
            order = np.lexsort((ties, -holders))
            record = order[first_rows(self.of_record[order], len(self))]
            found[name] = record, holders[record]
        return found


def between_people(links: Links, small: People, large: People) -> tuple[Links, Ints]:
    """The pairs of people that links join, each with its first link's score, and each link's position among them."""
    of_link, keys = pd.factorize(small.of_record[links.small] << 32 | large.of_record[links.large])
    return Links(keys >> 32, keys & 0xFFFFFFFF, links.score[first_rows(of_link, len(keys))]), of_link


def grouping_doubt(links: Links, people: tuple[People, People], likeness: Floats) -> Floats:
    """Each link's chance of being false although its people are a match, because a record was put with the wrong one.

    Two records with a high `likeness` of their own need no help from the rest.
    """
    small, large = people
    others = small.sizes.mean() * large.sizes.mean() - 1
    return np.minimum(1 - (1 - small.doubt[links.small]) * (1 - large.doubt[links.large]), 1 / (1 + others * likeness))
