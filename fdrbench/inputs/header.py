"""Find the records in a sheet or a text file, which may open with titles and units, and end with totals."""

import re
from collections.abc import Sequence, Set

import pandas as pd

from fdrbench.inputs.columns import column_key

HEAD_ROWS = 200
_FOOTER = re.compile(r"(grand )?totals?(:.*)?|(sources?|notes?):.*")
_UNIT = re.compile(
    r"-?|[(\[].*[)\]]|[%€£$]|[km]?g|[cmk]?m|lbs?|mmhg|eur|gbp|usd|(in )?(year|yr|month|week|day)s?|[dmy/.-]*yy[dmy/.-]*"
)


def find_header(rows: Sequence[Sequence[object]], wanted: Set[str]) -> int:
    """The first row that names the most of the wanted columns or, failing that, is nearly as full as any.

    >>> find_header([["Births in 2020", ""], [], ["sex", "born"], ["F", 1980]], set())
    2
    """
    keys = [list(map(column_key, row)) for row in rows[:HEAD_ROWS]]
    named = [len(wanted & set(row)) for row in keys]
    if max(named):
        return named.index(max(named))
    # The first cell is left out, since titles fill it and R leaves it empty.
    filled = [sum(map(bool, row[1:])) for row in keys]
    return next((i for i, row in enumerate(keys) if any(row) and filled[i] >= 0.75 * max(filled)), 0)


def only_records(table: pd.DataFrame) -> pd.DataFrame:
    """The rows under a header, without a first row of units and last rows of totals."""
    return _without_footer(table.iloc[1:] if _opens_with_units(table) else table)


def _opens_with_units(table: pd.DataFrame) -> bool:
    """Whether the first row has only blanks and units, such as "kg" or "(years)", and one of those is over numbers."""
    if len(table) < 2 or not all(map(_UNIT.fullmatch, units := list(map(column_key, table.iloc[0])))):
        return False
    below = (table.iloc[1:HEAD_ROWS, k] for k, unit in enumerate(units) if unit)
    return any({column_key(cell)[:1].isdigit() for cell in column if cell != ""} == {True} for column in below)


def _without_footer(table: pd.DataFrame) -> pd.DataFrame:
    """Drop the last rows while they have gaps and open with "Total", "Source:" or "Note:"."""
    while len(table):
        cells = list(map(column_key, table.iloc[-1]))
        if all(cells) or not _FOOTER.fullmatch(next(filter(None, cells), "")):
            break
        table = table.iloc[:-1]
    return table
