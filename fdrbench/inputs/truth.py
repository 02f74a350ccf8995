"""Labels. They score an estimate after it is made, and never feed one."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from fdrbench.arrays import Bools, Ints
from fdrbench.errors import InputError
from fdrbench.fields import Field
from fdrbench.inputs.columns import find_column
from fdrbench.inputs.read import read_table
from fdrbench.inputs.values import harmonise

TruthLike: TypeAlias = str | os.PathLike[str] | pd.DataFrame | None


@dataclass(frozen=True)
class Truth:
    """The known true pairs, by row position, and which records of A and of B have a label."""

    a_row: Ints
    b_row: Ints
    a_labelled: Bools
    b_labelled: Bools

    def __len__(self) -> int:
        return len(self.a_row)

    def holds(self, a_row: Ints, b_row: Ints) -> Bools:
        """Whether each of these pairs is true."""
        return pd.Index(_pair_keys(a_row, b_row)).isin(_pair_keys(self.a_row, self.b_row))

    def decides(self, a_row: Ints, b_row: Ints) -> Bools:
        """Whether each pair's status is known: both records have labels, or one has a known partner."""
        a_paired = np.bincount(self.a_row, minlength=len(self.a_labelled)) > 0
        b_paired = np.bincount(self.b_row, minlength=len(self.b_labelled)) > 0
        return (self.a_labelled[a_row] & self.b_labelled[b_row]) | a_paired[a_row] | b_paired[b_row]


def read_truth(truth: TruthLike, tables: dict[str, pd.DataFrame], partial: bool = False) -> Truth | None:
    """Read labels from an id column of both files, or from a table of `a_row` and `b_row`."""
    if truth is None:
        return None
    if isinstance(truth, str) and not _names_a_file(truth, tables):
        return _from_ids(truth, tables)
    return _from_pairs(read_table(truth, "The table of true pairs"), tables, partial)


def _names_a_file(truth: str, tables: dict[str, pd.DataFrame]) -> bool:
    return all(truth not in table.columns for table in tables.values()) and Path(truth).is_file()


def _from_ids(name: str, tables: dict[str, pd.DataFrame]) -> Truth:
    a, b = harmonise(Field(name), [find_column(table, name, label) for label, table in tables.items()])
    left = pd.DataFrame({"id": a, "a_row": np.arange(len(a))}).dropna()
    right = pd.DataFrame({"id": b, "b_row": np.arange(len(b))}).dropna()
    # One person may have several records in one file. In both, a repeated id is more likely a placeholder.
    repeated = np.intersect1d(*(side["id"][side["id"].duplicated()] for side in (left, right)))
    if len(repeated):
        raise InputError(
            f"{len(repeated):,} ids in truth column {name!r} are repeated in both files, so the labels are "
            "ambiguous; blank placeholder ids, or give a table of true pairs."
        )
    pairs = left.merge(right, on="id")
    return Truth(pairs["a_row"].to_numpy(), pairs["b_row"].to_numpy(), pd.notna(a), pd.notna(b))


def _from_pairs(pairs: pd.DataFrame, tables: dict[str, pd.DataFrame], partial: bool) -> Truth:
    rows = {}
    for column, (label, table) in zip(("a_row", "b_row"), tables.items(), strict=True):
        values = pd.to_numeric(find_column(pairs, column, "The table of true pairs"), errors="coerce")
        if not values.isin(range(len(table))).all():
            raise InputError(
                f"Column {column!r} of the true pairs must hold row positions in {label}, from 0 to {len(table) - 1:,}."
            )
        rows[column] = values.to_numpy(np.int64)
    distinct = pd.DataFrame(rows).drop_duplicates()
    labelled = (np.full(len(table), not partial) for table in tables.values())
    return Truth(distinct["a_row"].to_numpy(), distinct["b_row"].to_numpy(), *labelled)


def _pair_keys(a_row: Ints, b_row: Ints) -> Ints:
    return (a_row.astype(np.int64) << 32) | b_row
