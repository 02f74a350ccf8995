"""Find the column that a user means."""

import difflib
import unicodedata
from collections.abc import Iterable

import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.fields import KINDS
from fdrbench.inputs.reading import both_sides

#: The two files as they were read, by the labels that messages call them.
type Tables = dict[str, pd.DataFrame]

#: The key of `DataFrame.attrs` that says that the column names are certainly no record.
NAMED = "fdrbench_named"


def column_key(name: object) -> str:
    """A column's name without what people vary: letter case, stray spaces and the form of accents."""
    return unicodedata.normalize("NFC", " ".join(str(name).split()).casefold())


def column_keys(names: Iterable[str]) -> set[str]:
    """The keys of every column that these names could mean, in either file."""
    sides = [side for name in names for side in (name, *both_sides(name))]
    return {column_key(part) for side in sides for part in (side, *side.split("+"))} - {""}


def has_column(table: pd.DataFrame, name: str) -> bool:
    return column_key(name) in map(column_key, table.columns)


def find_column(table: pd.DataFrame, name: str, label: str) -> pd.Series:
    """The column called `name`, ignoring letter case and stray spaces unless they tell two columns apart."""
    names = [str(column).strip() for column in table.columns]
    found = [i for i, other in enumerate(names) if other == name] or [
        i for i, other in enumerate(names) if column_key(other) == column_key(name)
    ]
    if len(found) == 1:
        return table.iloc[:, found[0]]
    if found:
        raise InputError(f"{label} has {len(found)} columns called {name!r}; rename all but one.")
    stem, colon, kind = name.rpartition(":")
    if colon and column_key(stem) in map(column_key, names):
        raise InputError(f"Unknown kind {kind!r} for field {stem!r}; choose from {', '.join(KINDS)}.")
    raise InputError(f"{label} has no column {name!r}; {_advice(name, table)}")


def names_in(tables: Tables, name: str) -> tuple[str, str]:
    """The column's name in A and in B. "surname=apellido" gives two, unless that is itself a column's name."""
    whole = all(has_column(table, name) for table in tables.values())
    return (name, name) if whole else both_sides(name)


def find_columns(tables: Tables, name: str) -> dict[str, pd.Series]:
    """The column of each file, by the file's label."""
    parts = zip(tables.items(), names_in(tables, name), strict=True)
    return {label: find_column(table, part, label) for (label, table), part in parts}


def find_parts(tables: Tables, name: str) -> dict[str, dict[str, pd.Series]]:
    """A field's columns in each file, by the names that the user gave. "day+month+year" names three."""
    found = {}
    for (label, table), side in zip(tables.items(), names_in(tables, name), strict=True):
        parts = [side] if has_column(table, side) else [part.strip() for part in side.split("+")]
        found[label] = {part: find_column(table, part, label) for part in parts}
    return found


def as_floats(column: pd.Series) -> pd.Series:
    """Text that is no number becomes NaN, for the caller to report."""
    if column.dtype.kind == "O":
        column = column.astype("string").str.replace(",", ".")
    return pd.to_numeric(column, errors="coerce").astype(float)


def _advice(name: str, table: pd.DataFrame) -> str:
    spelling = {column_key(other): str(other).strip() for other in table.columns if column_key(other)}
    if close := difflib.get_close_matches(column_key(name), spelling, n=1):
        return f"did you mean {spelling[close[0]]!r}?"
    # Listing the names of a file with no header would print its first record.
    if not table.attrs.get(NAMED):
        return "if its first row looks like a record, add a row of column names. For two names, write in_a=in_b."
    listed = ", ".join(repr(other[:40]) for other in list(spelling.values())[:30])
    return f"choose from {listed}. For a column with two names, write name_in_a=name_in_b."
