"""Look-alikes that exist only across the files: a mother in A and her child in B, or the next tenant of an address.

No decoy shows them, so the model takes them for matches with two errors. But errors seldom change both a name and a
birth date beyond recognition, and other people always do.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from fdrbench.arrays import Bools, Floats
from fdrbench.fields import Field
from fdrbench.matching.comparer import Comparison
from fdrbench.matching.levels import DIFFERENT, EQUAL, MISSING

#: Errors cluster in some records. Relatives are recognised only beyond this many times the double errors expected.
MARGIN = 4.0
_YEARS = (1000, 2100)


def personal_fields(records: pd.DataFrame, fields: Sequence[Field]) -> Bools:
    """Which fields are dates, years or identifiers. Unlike an address, these stay with a person."""

    def personal(field: Field, column: pd.Series) -> bool:
        years = column.dtype.kind in "if" and column.head(1000).dropna().between(*_YEARS).mean() > 0.95
        return field.kind == "identifier" or column.dtype.kind == "M" or bool(years)

    return np.array([personal(field, records[field.name]) for field in fields])


def could_be_relatives(pairs: Comparison, personal: Bools) -> Bools:
    """Whether each pair differs outright on both a name and a personal field."""
    differs = pairs.levels == DIFFERENT
    return differs[:, _names(pairs)].any(axis=1) & differs[:, personal].any(axis=1)


def relatives_share(pairs: Comparison, matched: Floats, personal: Bools) -> Floats:
    """For each pair, the share of the `matched` pairs like it that are relatives."""
    share = np.zeros(len(matched))
    for name, other in product(pairs.levels.T[_names(pairs)], pairs.levels.T[personal]):
        # Rows are the name's levels, with every slip as one. Columns say whether the personal field differs.
        cell = np.minimum(name, DIFFERENT + 1) * 2 + (other == DIFFERENT)
        table = np.bincount(cell, matched * (other != MISSING), 8).reshape(4, 2)
        equal, differs, slipped = table[EQUAL], table[DIFFERENT], table[DIFFERENT + 1]
        # A differing personal field is as common among gross errors in the name as among its slips, or its equals.
        expected = differs[0] * max(equal[1] / (equal[0] + 1), slipped[1] / (slipped[0] + 1))
        if differs[1] > MARGIN * (expected + np.sqrt(expected + 1)):
            both = (name == DIFFERENT) & (other == DIFFERENT)
            share[both] = np.maximum(share[both], 1 - expected / differs[1])
    return share


def _names(pairs: Comparison) -> list[int]:
    return [k for k, field in enumerate(pairs.fields) if field.kind == "name"]
