"""Tables of pairs that users bring: true pairs, reviewed pairs, or a finished linkage."""

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Ints
from fdrbench.core.errors import InputError
from fdrbench.inputs.columns import Tables, find_column, find_columns, has_column, names_in
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.values import harmonise


def naming_columns(pairs: pd.DataFrame, place: str, tables: Tables, reading: Reading) -> tuple[str, str]:
    """The two columns that name each pair's records: by position, or by id as we, splink or a join would head them."""
    choices = [("a_row", "b_row"), ("a_id", "b_id")]
    if reading.ids:
        a, b = names_in(tables, reading.ids)
        choices += [(a, b)] * (a != b) + [(f"{a}_{left}", f"{b}_{right}") for left, right in ("ab", "lr", "xy", "12")]
    found = next((names for names in choices if all(has_column(pairs, name) for name in names)), None)
    if found is None or (found != choices[0] and not reading.ids):
        raise InputError(
            f"{place} must name its records by position, in columns a_row and b_row, or by id, in columns a_id and "
            "b_id; for ids, name their column in the two files with --ids."
        )
    return found


def pair_rows(pairs: pd.DataFrame, place: str, tables: Tables, reading: Reading) -> tuple[Ints, Ints]:
    """Each pair's row in A, and in B. `place` is what messages call the table."""
    names = naming_columns(pairs, place, tables, reading)
    ids = find_columns(tables, reading.ids) if reading.ids and names[0] != "a_row" else None
    a_row, b_row = (
        _rows_of_ids(find_column(pairs, name, place), ids[label], place, label)
        if ids
        else _positions(find_column(pairs, name, place), len(table), place, label)
        for name, (label, table) in zip(names, tables.items(), strict=True)
    )
    return a_row, b_row


def _positions(column: pd.Series, records: int, place: str, label: str) -> Ints:
    rows = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    if not ((rows >= 0) & (rows < records) & (rows == np.floor(rows))).all():
        raise InputError(
            f"Column {column.name!r} of {place.lower()} must hold row positions in {label}, from 0 to {records - 1:,}."
        )
    return rows.astype(np.int64)


def _rows_of_ids(wanted: pd.Series, ids: pd.Series, place: str, label: str) -> Ints:
    asked, held = harmonise("exact", {place.lower(): wanted, label: ids}, Reading()).present_codes()
    rows = pd.Series(np.arange(len(held)), held)[held >= 0]
    found = rows[~rows.index.duplicated(keep=False)].reindex(asked)
    if found.hasnans:
        raise InputError(
            f"{found.isna().sum():,} ids in column {wanted.name!r} of {place.lower()} name no single record of "
            f"{label}; remove those pairs, or make the ids unique."
        )
    return found.to_numpy(np.int64)
