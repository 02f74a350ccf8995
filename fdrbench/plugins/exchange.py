"""The files that a linker outside Python reads and writes."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.fields import Field
from fdrbench.inputs.columns import as_floats, find_column
from fdrbench.inputs.read import read_table
from fdrbench.inputs.texts import holds_lists

ROWS = ("a_row", "b_row")
_SCORES = ("probability", "weight")


def check_names(fields: Sequence[Field]) -> None:
    """Refuse a field that has the name of a column of row numbers."""
    for field in fields:
        if field.name.casefold() in ROWS:
            raise InputError(f"The name {field.name!r} is kept for the row numbers; rename that field.")


def numbered(records: pd.DataFrame, column: str, start: int = 0) -> pd.DataFrame:
    """The records behind a column of row numbers, ready to be written as text."""
    table = pd.DataFrame({name: _writable(values) for name, values in records.items()})
    table.insert(0, column, np.arange(start, start + len(table)))
    return table


def _writable(column: pd.Series) -> pd.Series:
    """Dates without a time, whole numbers without an exponent, and lists as JSON."""
    if holds_lists(column):
        return column.map(lambda items: json.dumps(np.asarray(items).tolist(), default=str), na_action="ignore")
    return column.astype("date32[pyarrow]") if column.dtype.kind == "M" else column.convert_dtypes()


def read_pairs(path: Path) -> pd.DataFrame:
    """Read `a_row`, `b_row` and `probability` or `weight`. Pairs with no score all have a weight of 1."""
    table = read_table(path, "The file of pairs", bare=True)
    # A column with no name holds the row names of R or pandas.
    names = {str(name).strip().casefold() for name in table.columns} - {"", "unnamed: 0"}
    scores = [name for name in _SCORES if name in names][:1]
    pairs = pd.DataFrame({name: as_floats(find_column(table, name, path.name)) for name in (*ROWS, *scores)})
    if not scores and len(names) > len(ROWS):
        raise InputError(f"{path.name} has no column of scores; call it probability or weight.")
    return pairs if scores else pairs.assign(weight=1.0)
