"""The user's own ids of records and of people. Linkers never see them."""

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Ints
from fdrbench.core.errors import InputError
from fdrbench.inputs.columns import Tables, find_column, find_columns, has_column, names_in
from fdrbench.inputs.numbers import rounded_codes
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.texts import Texts
from fdrbench.inputs.values import harmonise

# A key with more records than both of these is a placeholder, which would make one person of many.
_MOST_RECORDS, _MOST_TIMES_NEXT = 30, 10


def read_ids(tables: Tables, name: str) -> tuple[Array, Array]:
    """Each file's ids: int64 if they were stored as integers, and otherwise text as written, with None for blanks."""
    a, b = (_ids(column, label) for label, column in find_columns(tables, name).items())
    return a, b


def read_people(tables: Tables, name: str, reading: Reading) -> tuple[Ints | None, Ints | None]:
    """Each record's person, numbered within its file, or None for a file that has no such column."""
    names, people = names_in(tables, name), []
    found = [bool(part) and has_column(table, part) for table, part in zip(tables.values(), names, strict=True)]
    for (label, table), part, present in zip(tables.items(), names, found, strict=True):
        # One name may serve for the only file that has it.
        if not part or (not present and any(found) and names[0] == names[1]):
            people.append(np.empty(0, np.int64))
            continue
        (codes,) = harmonise("exact", {label: find_column(table, part, label)}, reading.for_ids()).present_codes()
        counts = np.sort(np.bincount(codes[codes >= 0], minlength=2))
        if counts[-1] > max(_MOST_RECORDS, _MOST_TIMES_NEXT * counts[-2]):
            raise InputError(
                f"One value of {part!r} has {counts[-1]:,} records in {label}, and no other over {counts[-2]:,}; "
                "if it stands for unknown people, name it with --missing column:code."
            )
        people.append(pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0])
    a, b = (codes if len(codes) else None for codes in people)
    return a, b


def _ids(column: pd.Series, label: str) -> Array:
    if column.dtype.kind == "i" and not column.hasnans:
        return column.to_numpy(np.int64, copy=True)
    texts = Texts.of(column, label)
    texts = texts.rewritten(rounded_codes(texts), "")
    return np.where(texts.counts > 0, texts.values.to_numpy(zero_copy_only=False), np.array(None))[texts.codes]
