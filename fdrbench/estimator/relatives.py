"""Look-alikes that exist only across the files: a mother in A and her child in B, or the next tenant of an address.

No decoy shows them, so the model takes them for matches with two errors. But errors seldom change both a name and a
birth date beyond recognition, and other people always do.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Bools, Floats
from fdrbench.core.fields import Field
from fdrbench.matching.comparer import Agreements
from fdrbench.matching.levels import DIFFERENT, EQUAL, MISSING

#: Errors cluster in some records. Relatives are recognised only beyond this many times the double errors expected.
MARGIN = 4.0
_YEARS = (1000, 2100)
_SLIPPED = DIFFERENT + 1
# Relatives differ on both fields, as far as those are known.
_RELATIVES_LEVELS = np.outer(*[np.isin(range(4), (MISSING, DIFFERENT))] * 2)


def personal_fields(records: pd.DataFrame, fields: Sequence[Field]) -> Bools:
    """Which fields are dates, years or identifiers. Unlike an address, these stay with a person."""

    def personal(field: Field, column: pd.Series) -> bool:
        years = column.dtype.kind in "if" and column.head(1000).dropna().between(*_YEARS).mean() > 0.95
        return field.kind == "identifier" or column.dtype.kind == "M" or bool(years)

    return np.array([personal(field, records[field.name]) for field in fields])


def could_be_relatives(pairs: Agreements, personal: Bools) -> Bools:
    """Whether each pair differs outright on both a name and a personal field."""
    differs = pairs.levels == DIFFERENT
    return differs[:, _names(pairs)].any(axis=1) & differs[:, personal].any(axis=1)


def relatives_share(pairs: Agreements, matched: Floats, personal: Bools) -> Floats:
    """For each pair, the share of the `matched` pairs like it that are relatives."""
    share = np.zeros(len(matched))
    for name, other in product(pairs.levels.T[_names(pairs)], pairs.levels.T[personal]):
        # Rows are the name's levels and columns the personal field's, with every slip as one.
        cell = np.minimum(name, _SLIPPED) * 4 + np.minimum(other, _SLIPPED)
        table = np.bincount(cell, matched, 16).reshape(4, 4)
        # Among matches, the personal field's level is the same whatever the name's: as where that is equal, or slipped.
        agreeing = table[:, EQUAL] + table[:, _SLIPPED]
        expected = np.outer(agreeing, (table / (agreeing[:, None] + 1))[[EQUAL, _SLIPPED]].max(axis=0))
        usual = expected[DIFFERENT, DIFFERENT]
        if table[DIFFERENT, DIFFERENT] > MARGIN * (usual + np.sqrt(usual + 1)):
            share = np.maximum(share, (_RELATIVES_LEVELS * (1 - expected / (table + 1e-9))).ravel()[cell])
    return share


def _names(pairs: Agreements) -> list[int]:
    return [k for k, field in enumerate(pairs.fields) if field.kind == "name"]
