"""The users' two files with all their columns, checked against the result that they are to be joined by."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from fdrbench.core.arrays import Ints
from fdrbench.core.errors import InputError
from fdrbench.core.fields import FieldsLike, parse_fields
from fdrbench.core.files import Files
from fdrbench.inputs.load import type_files
from fdrbench.inputs.read import Source, read_tables
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.values import harmonise
from fdrbench.results.result import Result


@dataclass(frozen=True)
class Records:
    """Every column of A and of B, and their linking fields."""

    a: pd.DataFrame
    b: pd.DataFrame
    files: Files

    def suffixed(self, side: str, taken: Collection[str] = ()) -> pd.DataFrame:
        """One file, with _a or _b after the names that the other file or `taken` also has."""
        own, other = (self.a, self.b) if side == "a" else (self.b, self.a)
        return own.rename(columns=lambda name: f"{name}_{side}" if name in other or name in taken else name)


def side_by_side(a: pd.DataFrame, b: pd.DataFrame, a_row: Ints, b_row: Ints) -> pd.DataFrame:
    """One row per pair."""
    return pd.concat([a.take(a_row).reset_index(drop=True), b.take(b_row).reset_index(drop=True)], axis="columns")


def read_records(result: Result, a: Source, b: Source, fields: FieldsLike | None, reading: Reading) -> Records:
    """Read the files that a result was made from."""
    tables = read_tables(a, b, reading)
    files, _ = type_files(
        tables,
        parse_fields(fields or result.fields),
        None,
        reading,
    )
    files.check_same(result.summary["inputs"])
    typed = []
    for source, (label, table), options in zip((a, b), tables.items(), reading.per_file(), strict=True):
        table = table.reset_index(drop=True).rename(columns=str)
        as_given = isinstance(source, pd.DataFrame) and not reading.missing
        typed.append(table if as_given else table.apply(_typed, args=(label, options)))
    return Records(typed[0], typed[1], files)


def _typed(column: pd.Series, label: str, reading: Reading) -> pd.Series:
    """Numbers and dates as such, and missing values as missing. Other text, and what is ambiguous, stays as written."""
    with suppress(InputError):
        values = harmonise("exact", {label: column}, reading).columns()[0]
        return column.mask(values.isna()) if values.dtype.kind == "O" else values
    return column.mask(column == "")
