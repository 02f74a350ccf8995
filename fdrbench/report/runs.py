"""Rows of a study's tidy tables, each of which starts with the columns that identify a run."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

IDENTITY = ["data", "subgroup", "linker", "synthesiser", "decoy_ratio", "decoy_file"]
#: The subgroup that holds every record.
WHOLE = "all"


def true_links(rows: Any, fdr: str = "fdr") -> Any:
    """The estimated number of true links, in one row or many."""
    return rows["links"] * (1 - rows[fdr])


def names_of(table: pd.DataFrame, columns: Sequence[str] = IDENTITY) -> pd.Series:
    """A short name for each row, from those of the columns that vary."""
    shown = table[varying(table, columns) or ["linker"]].astype(str)
    return pd.Series([" / ".join(parts) for parts in shown.itertuples(index=False)], table.index, object)


def varying(table: pd.DataFrame, columns: Sequence[str] = IDENTITY) -> list[str]:
    """Those of the columns that hold more than one value."""
    return [column for column in columns if table[column].nunique() > 1]
