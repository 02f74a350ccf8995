"""Labels. They score an estimate after it is made, and never feed one."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from fdrbench.arrays import Bools, Ints
from fdrbench.errors import InputError
from fdrbench.inputs.columns import Tables, column_key, find_column, find_columns
from fdrbench.inputs.read import Source, read_table
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.values import harmonise

TruthLike: TypeAlias = Source | None

_PAIRS = "The table of true pairs"


@dataclass(frozen=True)
class Truth:
    """The known true pairs, by row position, and which records of A and of B have a label."""

    a_row: Ints
    b_row: Ints
    a_labelled: Bools
    b_labelled: Bools

    def __len__(self) -> int:
        return len(self.a_row)

    @property
    def paired(self) -> tuple[Bools, Bools]:
        """Whether each record of A, and of B, has a known partner."""
        a, b = np.zeros_like(self.a_labelled), np.zeros_like(self.b_labelled)
        a[self.a_row] = b[self.b_row] = True
        return a, b

    def holds(self, a_row: Ints, b_row: Ints) -> Bools:
        """Whether each of these pairs is true."""
        return pd.Index(_pair_keys(a_row, b_row)).isin(_pair_keys(self.a_row, self.b_row))

    def decides(self, a_row: Ints, b_row: Ints) -> Bools:
        """Whether each pair's status is known: both records have labels, or one has a known partner."""
        a_paired, b_paired = self.paired
        return (self.a_labelled[a_row] & self.b_labelled[b_row]) | a_paired[a_row] | b_paired[b_row]


def truth_column(truth: TruthLike) -> str | None:
    """The name of the id column, if that is what `truth` is, and not a table of true pairs."""
    if not isinstance(truth, str) or truth.endswith(".csv"):
        return None
    # A bare word is a column even if some file has that name.
    return None if not truth.isidentifier() and Path(truth).expanduser().is_file() else truth


def read_truth(truth: TruthLike, tables: Tables, reading: Reading) -> Truth | None:
    """Read labels from an id column of both files, or from a table of true pairs."""
    if truth is None:
        return None
    if name := truth_column(truth):
        return _from_ids(name, tables, reading)
    return _from_pairs(read_table(truth, _PAIRS), tables, reading)


def _from_ids(name: str, tables: Tables, reading: Reading) -> Truth:
    # A code such as 99 that is missing in every field is still somebody's id.
    own_codes = reading.model_copy(update={"missing": [code for code in reading.missing if ":" in code]})
    a, b = harmonise("exact", find_columns(tables, name), own_codes).present_codes()
    in_a, in_b = (np.bincount(codes + 1, minlength=max(a.max(), b.max()) + 2)[1:] for codes in (a, b))
    # One person may have several records in one file. In both, a repeated id is more likely a placeholder.
    if repeated := np.count_nonzero((in_a > 1) & (in_b > 1)):
        raise InputError(
            f"Truth column {name!r} has ids that are repeated in both files ({repeated:,} of them), so the labels "
            "are ambiguous; name placeholder ids with --missing column:code, or give a table of true pairs."
        )
    left, right = (pd.DataFrame({"id": codes})[codes >= 0] for codes in (a, b))
    pairs = left.reset_index(names="a_row").merge(right.reset_index(names="b_row"), on="id")
    return Truth(pairs["a_row"].to_numpy(), pairs["b_row"].to_numpy(), a >= 0, b >= 0)


def _from_pairs(pairs: pd.DataFrame, tables: Tables, reading: Reading) -> Truth:
    by_id = "a_id" in map(column_key, pairs.columns) and "a_row" not in map(column_key, pairs.columns)
    if by_id and not reading.ids:
        raise InputError(f"{_PAIRS} holds record ids; name their column in the two files with --ids.")
    ids = find_columns(tables, reading.ids) if by_id and reading.ids else None
    rows = [
        _rows_of_ids(find_column(pairs, f"{side}_id", _PAIRS), ids[label], label)
        if ids
        else _positions(find_column(pairs, f"{side}_row", _PAIRS), len(table), label)
        for side, (label, table) in zip("ab", tables.items(), strict=True)
    ]
    distinct = pd.DataFrame(np.transpose(rows)).drop_duplicates()
    labelled = (np.full(len(table), not reading.partial_labels) for table in tables.values())
    return Truth(distinct[0].to_numpy(), distinct[1].to_numpy(), *labelled)


def _positions(column: pd.Series, records: int, label: str) -> Ints:
    rows = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    if not ((rows >= 0) & (rows < records) & (rows == np.floor(rows))).all():
        raise InputError(
            f"Column {column.name!r} of the true pairs must hold row positions in {label}, from 0 to {records - 1:,}."
        )
    return rows.astype(np.int64)


def _rows_of_ids(wanted: pd.Series, ids: pd.Series, label: str) -> Ints:
    asked, held = harmonise("exact", {"the true pairs": wanted, label: ids}, Reading()).present_codes()
    rows = pd.Series(np.arange(len(held)), held)[held >= 0]
    found = rows[~rows.index.duplicated(keep=False)].reindex(asked)
    if found.hasnans:
        raise InputError(
            f"{found.isna().sum():,} ids in column {wanted.name!r} of the true pairs name no single record of "
            f"{label}; remove those pairs, or make the ids unique."
        )
    return found.to_numpy(np.int64)


def _pair_keys(a_row: Ints, b_row: Ints) -> Ints:
    return (a_row.astype(np.int64) << 32) | b_row
