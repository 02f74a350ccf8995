"""The two files as linkers see them: the linking fields, typed alike, and nothing else."""

import hashlib
from dataclasses import dataclass, replace
from typing import TypeVar

import pandas as pd

from fdrbench.errors import InputError, raise_together
from fdrbench.fields import Field, FieldsLike, parse_fields
from fdrbench.inputs.columns import find_column
from fdrbench.inputs.read import Source, read_table
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.truth import Truth, TruthLike, read_truth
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

    def with_decoys_in(self, file: str) -> "Files":
        """The same files, with the decoys going to the "larger" or the "smaller" one."""
        return replace(self, reversed=file == "smaller")

    def orient(self, first: T, second: T) -> tuple[T, T]:
        """Turn (A, B) into (small, large), or back again."""
        return (second, first) if (len(self.a) > len(self.b)) != self.reversed else (first, second)

    @property
    def small(self) -> pd.DataFrame:
        return self.orient(self.a, self.b)[0]

    @property
    def large(self) -> pd.DataFrame:
        return self.orient(self.a, self.b)[1]

    def links_table(self, links: Links, scale: str) -> pd.DataFrame:
        """Links in the user's terms, in the order given. `scale` names the column of scores."""
        a_row, b_row = self.orient(links.small, links.large)
        return pd.DataFrame({"a_row": a_row, "b_row": b_row, scale: links.score})

    def describe(self) -> dict[str, dict[str, int | str]]:
        """Each file's size, and a hash of its linking fields that holds no value."""
        return {
            side: {"records": len(frame), "sha256": _digest(frame)} for side, frame in (("a", self.a), ("b", self.b))
        }


def load_files(
    a: Source, b: Source, fields: FieldsLike, truth: TruthLike = None, reading: Reading | None = None
) -> tuple[Files, Truth | None]:
    """Read and type the two files. Labels come back apart from them, so that no plugin can meet them."""
    parsed, reading = parse_fields(fields), reading or Reading()
    tables = {"File A": read_table(a, "File A"), "File B": read_table(b, "File B")}
    problems: list[str] = []
    typed: tuple[dict[str, object], ...] = ({}, {})
    for field in parsed:
        try:
            columns = harmonise(field, [find_column(table, field.name, label) for label, table in tables.items()])
        except InputError as error:
            problems.append(str(error))
            continue
        for label, side, values in zip(tables, typed, columns, strict=True):
            side[field.name] = pd.Series(values, dtype=values.dtype)
            if pd.isna(values).all():
                problems.append(f"Field {field.name!r} is missing in every record of {label}; leave it out.")
    if isinstance(truth, str) and truth.casefold() in {field.name.casefold() for field in parsed}:
        problems.append(f"The truth column {truth!r} is also a linking field; take it out of the fields.")
    raise_together(problems)
    return Files(pd.DataFrame(typed[0]), pd.DataFrame(typed[1]), parsed), read_truth(
        truth, tables, reading.partial_labels
    )


def _digest(frame: pd.DataFrame) -> str:
    return hashlib.sha256(pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes()).hexdigest()
