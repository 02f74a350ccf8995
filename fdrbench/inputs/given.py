"""The linking fields as the user has them, which is how an outside linker sees them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Bools
from fdrbench.inputs.texts import factorized, holds_lists
from fdrbench.inputs.values import Typed

#: The key of `DataFrame.attrs` that marks a table from a file, and says whether its format stores each column's type.
STORES_TYPES = "fdrbench_stores_types"

_KEPT = {"string", "list", "date", "boolean"}
_FAMILIES = {"integer": "number", "floating": "number", "mixed-integer-float": "number", "decimal": "number"} | {
    "datetime64": "date",
    "datetime": "date",
}


def given_columns(columns: Sequence[pd.Series], typed: Typed, blanked: bool) -> list[pd.Series]:
    """One column of each file. A frame's is passed as it is, and text as it is written.

    The `typed` values are used where the two files' types differ, and for the numbers and dates of text files.
    `blanked` says that the user named codes for missing values.
    """
    stores_types = [column.attrs.get(STORES_TYPES) for column in columns]
    from_files, families = stores_types != [None] * len(columns), set(map(family, columns))
    read_as_typed = not families <= _KEPT or (typed.converted and (families != {"string"} or False in stores_types))
    if len(families) > 1 or (from_files and read_as_typed):
        return typed.columns()
    given = [_plain(column.reset_index(drop=True)) for column in columns]
    if not (from_files or blanked):
        return given
    missing = [codes < 0 for codes in typed.present_codes()]
    for gaps, unreadable in zip(missing, typed.unreadable, strict=False):
        gaps[unreadable] = False
    if from_files and families == {"string"}:
        return list(map(_texts, given, missing, strict=True))
    return [column.mask(gaps) for column, gaps in zip(given, missing, strict=True)]


def _texts(column: pd.Series, missing: Bools) -> pd.Series:
    """With None where `missing`. Records with one text share its object, which saves most of the column's memory."""
    codes, texts = factorized(column)
    return pd.Series(np.append(np.asarray(texts, object), np.array(None))[np.where(missing, -1, codes)], dtype=object)


def _plain(column: pd.Series) -> pd.Series:
    """The same values without `pd.NA`, which turns a comparison's False into a missing value."""
    if getattr(column.dtype, "na_value", None) is not pd.NA:
        return column
    if column.dtype.kind in "iuf" and not (column.abs() >= 2**53).any():
        return column.astype(np.float64 if column.hasnans or column.dtype.kind == "f" else np.int64)
    values = (
        column.to_numpy() if column.dtype.kind == "b" and not column.hasnans else column.to_numpy(object, na_value=None)
    )
    return pd.Series(values, dtype=values.dtype)


def family(column: pd.Series) -> str:
    """What a column holds, whatever its dtype: "string", "number", "date", "list" and so on."""
    if holds_lists(column):
        return "list"
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column.dropna()
    found = pd.api.types.infer_dtype(values)
    return _FAMILIES.get(found, found)
