"""Find the records in a sheet or a text file. A row is skipped only if it cannot be a record."""

import re
from collections.abc import Sequence, Set

import numpy as np
import pandas as pd

from fdrbench.inputs.columns import as_floats, column_key

HEAD_ROWS = 200
#: The key of `DataFrame.attrs` that counts the rows that were skipped, by their sort.
SKIPPED = "fdrbench_skipped"
_FOOTER = re.compile(r"(grand )?totals?:?|(?P<note>totals?|sources?|notes?):.+")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[%€£$]|[km]?g|[cmk]?m"
    r"|(?i:kg|cm|lbs?|mmhg|eur|gbp|usd|(in )?(year|yr|month|week|day)s?|[dmy/.-]*yy[dmy/.-]*)"
)


class Unreadable(Exception):
    """What is wrong with a file, and the fix, worded to follow the file's name."""


def find_header(rows: Sequence[Sequence[object]], wanted: Set[str]) -> int:
    """The first row that names the most of the wanted columns or, failing that, is nearly as full as any.

    >>> find_header([["Births in 2020", ""], [], ["sex", "born"], ["F", 1980]], set())
    2
    """
    keys = [list(map(column_key, row)) for row in rows[:HEAD_ROWS]]
    named = [len(wanted & set(row)) for row in keys]
    # The first cell is left out, since titles fill it and R leaves it empty.
    filled = [sum(map(bool, row[1:])) for row in keys]
    full = [i for i, row in enumerate(keys) if any(row) and filled[i] >= 0.75 * max(filled)]
    header = named.index(max(named)) if max(named) else min(full, default=0)
    above, below = (
        {tuple(cell[:1].isdigit() for cell in keys[i]) for i in full if (i - header) * side > 0} for side in (-1, 1)
    )
    if any(map(any, above & below)):
        raise Unreadable("has records above its column names; move the names to the top")
    return header


def only_records(table: pd.DataFrame, titles: int) -> pd.DataFrame:
    """The rows under a header and its `titles`, without empty rows, repeated headers, units and totals."""
    empty, heading = np.ones(len(table), bool), np.full(len(table), table.shape[1] > 1)
    for name, column in table.items():
        empty[empty], heading[heading] = column[empty] == "", column[heading] == name
    table = table[~(empty | heading)] if (empty | heading).any() else table
    start, end = int(_opens_with_units(table)), len(table)
    while end > start and _is_footer(table.iloc[end - 1], table.iloc[start : end - 1]):
        end -= 1
    skipped = {"titles": titles, "headers": int((heading & ~empty).sum()), "units": start, "totals": len(table) - end}
    table = table.iloc[start:end]
    table.attrs[SKIPPED] = {sort: rows for sort, rows in skipped.items() if rows}
    return table


def _opens_with_units(table: pd.DataFrame) -> bool:
    """Whether every cell of the first row is blank, a dash, or a unit such as "kg" over a column of numbers."""
    return len(table) > 1 and all(
        cell in ("", "-")
        or (_UNIT.fullmatch(str(cell)) and all(str(other)[:1] in "-0123456789" for other in table.iloc[1:HEAD_ROWS, k]))
        for k, cell in enumerate(table.iloc[0])
    )


def _is_footer(row: pd.Series, above: pd.DataFrame) -> bool:
    """Whether a row is only a note, or says "Total" and holds nothing but its columns' sums or the number of rows."""
    filled = np.flatnonzero(row != "")
    label = _FOOTER.fullmatch(column_key(row.iloc[filled[0]]))
    return bool(label and (label["note"] or len(filled) > 1)) and all(
        np.isclose(as_floats(row.iloc[[k]]).iloc[0], [as_floats(above.iloc[:, k]).sum(), len(above)], rtol=1e-3).any()
        for k in filled[1:]
    )
