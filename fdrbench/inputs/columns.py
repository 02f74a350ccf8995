"""Find the column that a user means."""

import difflib

import pandas as pd

from fdrbench.errors import InputError
from fdrbench.fields import KINDS


def find_column(table: pd.DataFrame, name: str, label: str) -> pd.Series:
    """The column called `name`, ignoring letter case and stray spaces unless they tell two columns apart."""
    names = [str(column).strip() for column in table.columns]
    found = [i for i, other in enumerate(names) if other == name] or [
        i for i, other in enumerate(names) if other.casefold() == name.casefold()
    ]
    if len(found) == 1:
        return table.iloc[:, found[0]]
    if found:
        raise InputError(f"{label} has {len(found)} columns called {name!r}; rename all but one.")
    stem, colon, kind = name.rpartition(":")
    if colon and stem in names:
        raise InputError(f"Unknown kind {kind!r} for field {stem!r}; choose from {', '.join(KINDS)}.")
    close = difflib.get_close_matches(name, names, n=1)
    fix = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(names[:30])}."
    raise InputError(f"{label} has no column {name!r}; {fix}")
