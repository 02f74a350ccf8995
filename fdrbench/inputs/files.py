"""The two files as linkers see them: the linking fields, typed alike, and nothing else."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from fdrbench.arrays import Array
from fdrbench.errors import InputError, raise_together
from fdrbench.fields import Field, FieldsLike, parse_fields
from fdrbench.inputs.columns import Tables, column_key, find_columns, names_in
from fdrbench.inputs.ids import read_ids
from fdrbench.inputs.measures import Measures, measure, unusable
from fdrbench.inputs.read import Source, read_tables
from fdrbench.inputs.reading import LABELS, Reading
from fdrbench.inputs.truth import Truth, TruthLike, read_truth, truth_column
from fdrbench.inputs.values import harmonise
from fdrbench.stats.links import Links

T = TypeVar("T")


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

    def with_decoys_in(self, file: str) -> "Files":
        """The same files, with the decoys going to the "larger" or the "smaller" one."""
        return self if self.reversed == (file == "smaller") else replace(self, reversed=not self.reversed)

    def orient(self, first: T, second: T) -> tuple[T, T]:
        """Turn (A, B) into (small, large), or back again."""
        return (second, first) if (len(self.a) > len(self.b)) != self.reversed else (first, second)

    @property
    def small(self) -> pd.DataFrame:
        return self.orient(self.a, self.b)[0]

    @property
    def large(self) -> pd.DataFrame:
        return self.orient(self.a, self.b)[1]

    @cached_property
    def measures(self) -> dict[str, tuple[Measures, Measures]]:
        """Each field's measures in A and in B."""
        return {name: measure(self.a[name], self.b[name]) for name in self.a}

    def links_table(self, links: Links, scale: str) -> pd.DataFrame:
        """Links in the user's terms, in the order given. `scale` names the column of scores."""
        a_row, b_row = self.orient(links.small, links.large)
        ids = {"a_id": self.ids[0][a_row], "b_id": self.ids[1][b_row]} if self.ids else {}
        return pd.DataFrame({"a_row": a_row, "b_row": b_row, **ids, scale: links.score})

    def describe(self) -> dict[str, dict[str, Any]]:
        """Each file's size, hash and profile. `unique` is the share of records that no other equals."""
        return {name: self._wholes[side] | {"fields": self._profile(side)} for side, name in enumerate("ab")}

    def check_same(self, described: Mapping[str, Mapping[str, Any]]) -> None:
        """Links name records by position, so refuse files that were sorted, filtered or swapped since `describe`."""
        for side, label, now in zip("ab", LABELS, self._wholes, strict=True):
            if now["sha256"] != described[side]["sha256"]:
                raise InputError(
                    f"{label} is not the file that was linked: its linking fields or their order differ. "
                    "Give the same files, in the same order and with the same fields and reading options."
                )

    @cached_property
    def _wholes(self) -> list[dict[str, Any]]:
        return [
            {
                "records": len(hashes),
                "sha256": hashlib.sha256(hashes.to_numpy().tobytes()).hexdigest(),
                "unique": float(1 - hashes.duplicated(keep=False).mean()),
            }
            for hashes in (pd.util.hash_pandas_object(frame, index=False) for frame in (self.a, self.b))
        ]

    def _profile(self, side: int) -> dict[str, Any]:
        return {
            each.name: {
                "kind": each.kind,
                **asdict(self.measures[each.name][side]),
                "unreadable": self.unreadable.get(each.name, (0, 0))[side],
            }
            for each in self.fields
        }


def load_files(
    a: Source, b: Source, fields: FieldsLike, truth: TruthLike = None, reading: Reading | None = None
) -> tuple[Files, Truth | None]:
    """Read and type the two files. Labels come back apart from them, so that no plugin can meet them."""
    parsed, reading = parse_fields(fields), reading or Reading()
    names = [*(each.name for each in parsed), *filter(None, (truth_column(truth), reading.ids))]
    return type_files(read_tables(a, b, reading, names), parsed, truth, reading)


def type_files(
    tables: Tables, fields: Sequence[Field], truth: TruthLike, reading: Reading
) -> tuple[Files, Truth | None]:
    """`load_files`, on tables that are already read. A field with two names takes the one in A."""
    problems = _misused_columns(tables, fields, truth_column(truth), reading)
    typed = {}
    for each in fields:
        try:
            values = harmonise(each.kind, find_columns(tables, each.name), reading)
        except InputError as error:
            problems.append(str(error))
        else:
            typed[replace(each, name=names_in(tables, each.name)[0])] = values
    columns = {each.name: values.columns() for each, values in typed.items()}
    a, b = (pd.DataFrame({name: pair[side] for name, pair in columns.items()}) for side in (0, 1))
    files = Files(
        a,
        b,
        tuple(typed),
        ids=read_ids(tables, reading.ids) if reading.ids else None,
        unreadable={each.name: values.unreadable for each, values in typed.items()},
    )
    problems += filter(None, (unusable(each, columns[each.name], files.measures[each.name]) for each in typed))
    raise_together(problems)
    return files, read_truth(truth, tables, reading)


def _misused_columns(tables: Tables, fields: Sequence[Field], truth: str | None, reading: Reading) -> list[str]:
    problems = []
    pairs = [names_in(tables, each.name) for each in fields]
    in_a = [a for a, _ in pairs]
    problems += [
        f"Column {a!r} of File A is in two fields; keep one." for a in dict.fromkeys(in_a) if in_a.count(a) > 1
    ]
    truths = names_in(tables, truth) if truth else ()
    if any(column_key(name) == column_key(pair[side]) for side, name in enumerate(truths) for pair in pairs):
        problems.append(f"The truth column {truth!r} is also a linking field; take it out of the fields.")
    known = {column_key(name) for table in tables.values() for name in table.columns}
    for code in reading.missing:
        name, colon, _ = code.partition(":")
        if colon and name.strip()[:1].isalpha() and column_key(name) not in known:
            problems.append(f"The missing code {code!r} names no column in use; write it as column:code.")
    return problems
