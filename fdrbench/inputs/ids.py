"""The user's own record ids, which links carry and linkers never see."""

import numpy as np
import pandas as pd

from fdrbench.arrays import Array
from fdrbench.inputs.columns import Tables, find_columns
from fdrbench.inputs.numbers import check_digits
from fdrbench.inputs.texts import Texts


def read_ids(tables: Tables, name: str) -> tuple[Array, Array]:
    """Each file's ids: int64 if they were stored as integers, and otherwise text as written, with None for blanks."""
    a, b = (_ids(column, label) for label, column in find_columns(tables, name).items())
    return a, b


def _ids(column: pd.Series, label: str) -> Array:
    if column.dtype.kind == "i" and not column.hasnans:
        return column.to_numpy(np.int64, copy=True)
    texts = Texts.of(column, label)
    check_digits(texts)
    return np.where(texts.counts > 0, texts.values.to_numpy(zero_copy_only=False), np.array(None))[texts.codes]
