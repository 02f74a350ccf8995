"""The two files as linkers see them: the linking fields, typed alike, and nothing else."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, TypedDict

import pandas as pd

from fdrbench.core.arrays import Array, Bools, Ints
from fdrbench.core.dates import is_partial
from fdrbench.core.errors import InputError
from fdrbench.core.fields import Field
from fdrbench.core.links import Links
from fdrbench.core.measures import Measures, measure
from fdrbench.core.placeholders import Placeholders

LABELS = ("File A", "File B")


class FileProfile(TypedDict):
    """One file, in figures that hold no value."""

    records: int
    sha256: str
    #: The share of records that no other equals.
    unique: float
    skipped: dict[str, int]
    fields: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Given:
    """One file's columns, as the user has them."""

    records: pd.DataFrame
    #: The field that each column belongs to.
    fields: tuple[str, ...]


@dataclass(frozen=True)
class Files:
    """Typed linking fields of A and B. Decoys join the `large` file, which is B when the sizes are equal."""

    a: pd.DataFrame
    b: pd.DataFrame
    fields: tuple[Field, ...]
    #: Whether the smaller file plays the part of `large`, for the experiment on which file gets the decoys.
    reversed: bool = False
    #: The user's record ids in A and in B.
    ids: tuple[Array, Array] | None = None
    #: By field, how many values of A and of B could not be read, and so count as missing.
    unreadable: Mapping[str, Sequence[int]] = field(default_factory=dict)
    #: A and B as the user has them. Without these, that is `a` and `b`.
    originals: tuple[Given, Given] | None = None
    #: Each record's person in A and in B, where the user has a key for that.
    people: tuple[Ints | None, Ints | None] = (None, None)
    #: The fields as the user wrote them, with their columns in each file.
    written: tuple[Field, ...] = ()
    #: How many rows of each sort were no records, in A and in B.
    skipped: Sequence[Mapping[str, int]] = ({}, {})

    def part(self, in_a: Bools, in_b: Bools) -> Files:
        """Some of the records, without their ids."""

        def side(number: int, kept: Bools) -> tuple[pd.DataFrame, Given, Ints | None]:
            typed, given, people = (self.a, self.b)[number], self.given[number], self.people[number]
            given = replace(given, records=given.records[kept].reset_index(drop=True))
            return typed[kept].reset_index(drop=True), given, None if people is None else pd.factorize(people[kept])[0]

        (a, given_a, people_a), (b, given_b, people_b) = side(0, in_a), side(1, in_b)
        return replace(self, a=a, b=b, ids=None, originals=(given_a, given_b), people=(people_a, people_b))

    def with_decoys_in(self, file: str) -> Files:
        """The same files, with the decoys going to the "larger" or the "smaller" one."""
        return self if self.reversed == (file == "smaller") else replace(self, reversed=not self.reversed)

    def orient[T](self, first: T, second: T) -> tuple[T, T]:
        """Turn (A, B) into (small, large), or back again."""
        return (second, first) if (len(self.a) > len(self.b)) != self.reversed else (first, second)

    @property
    def small(self) -> pd.DataFrame:
        return self.orient(self.a, self.b)[0]

    @property
    def large(self) -> pd.DataFrame:
        return self.orient(self.a, self.b)[1]

    @property
    def given(self) -> tuple[Given, Given]:
        return self.originals or (Given(self.a, tuple(self.a)), Given(self.b, tuple(self.b)))

    @cached_property
    def placeholders(self) -> Placeholders:
        return Placeholders.find(self.a, self.b)

    @cached_property
    def known(self) -> Files:
        """The same files, with their placeholders missing."""
        return replace(self, a=self.placeholders.blanked(self.a), b=self.placeholders.blanked(self.b))

    @cached_property
    def measures(self) -> dict[str, tuple[Measures, Measures]]:
        """Each field's measures in A and in B."""
        return {name: measure(self.a[name], self.b[name]) for name in self.a}

    def links_table(self, links: Links, scale: str) -> pd.DataFrame:
        """Links in the user's terms, in the order given. `scale` names the column of scores."""
        a_row, b_row = self.orient(links.small, links.large)
        ids = {"a_id": self.ids[0][a_row], "b_id": self.ids[1][b_row]} if self.ids else {}
        return pd.DataFrame({"a_row": a_row, "b_row": b_row, **ids, scale: links.score})

    def describe(self) -> dict[str, FileProfile]:
        """The profiles of "a" and "b"."""
        return {
            name: FileProfile(
                records=len(records), sha256=digest, unique=unique, skipped=dict(skipped), fields=self._profile(side)
            )
            for side, (name, records, (digest, unique), skipped) in enumerate(
                zip("ab", (self.a, self.b), self._wholes, self.skipped, strict=True)
            )
        }

    def check_same(self, described: Mapping[str, FileProfile]) -> None:
        """Links name records by position, so refuse files that were sorted, filtered or swapped since `describe`."""
        for side, label, (now, _) in zip("ab", LABELS, self._wholes, strict=True):
            if now != described[side]["sha256"]:
                raise InputError(
                    f"{label} is not the file that was linked: its linking fields or their order differ. "
                    "Give the same files, in the same order and with the same fields and reading options."
                )

    @cached_property
    def _wholes(self) -> list[tuple[str, float]]:
        return [
            (hashlib.sha256(hashes.to_numpy().tobytes()).hexdigest(), float(1 - hashes.duplicated(keep=False).mean()))
            for hashes in map(_hashes, (self.a, self.b))
        ]

    def _profile(self, side: int) -> dict[str, Any]:
        records = (self.a, self.b)[side]
        return {
            each.name: {
                "kind": each.kind,
                **asdict(self.measures[each.name][side]),
                "unreadable": self.unreadable.get(each.name, (0, 0))[side],
                "partial": int(is_partial(records[each.name]).sum()),
                "placeholders": int(self.placeholders.holders(records[each.name]).sum()),
            }
            for each in self.fields
        }


def _hashes(records: pd.DataFrame) -> pd.Series:
    """Partial dates are hashed as missing, as they were in the first saved results and export keys."""
    whole = {name: column.mask(is_partial(column)) for name, column in records.items() if column.dtype.kind == "M"}
    return pd.util.hash_pandas_object(records.assign(**whole) if whole else records, index=False)
