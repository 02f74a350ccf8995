"""What goes wrong when a value is written down."""

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Floats, Ints
from fdrbench.core.fields import Kind
from fdrbench.datasets.population import Column

# The share of errors that leave a trace of the right value. The rest replace it with another.
_SLIPS = 0.7
_DAYS_OFF, _LETTERS = [1, 1, 2, 10, 31, 365], "aeioulnrst"


def record(
    column: Column, codes: Ints, trait: Floats, errors: float, missing: float, rng: np.random.Generator
) -> pd.Series:
    """Write down the values at `codes`, with errors and gaps."""
    lot = rng.random(len(codes))
    slipped, replaced = lot < errors * _SLIPS, (lot >= errors * _SLIPS) & (lot < errors)
    values = column.values[codes]
    values[replaced] = column.values[column.draw(trait[replaced])]
    values[slipped] = _slip(column, codes[slipped], rng)
    series = pd.Series(values)
    return series.astype("Int64" if values.dtype.kind == "i" else series.dtype).mask(rng.random(len(codes)) < missing)


def miswritten(column: pd.Series, kind: Kind, errors: float, rng: np.random.Generator) -> pd.Series:
    """Any column written down again. An error is a slip in a name, identifier or date, or another record's value."""
    lot, column = rng.random(len(column)), column.copy()
    slips = _SLIPS * errors * (kind in ("name", "identifier", "date"))
    slipped, replaced = np.flatnonzero((lot < slips) & column.notna()), np.flatnonzero((lot >= slips) & (lot < errors))
    column.iloc[replaced] = column.array.take(rng.integers(max(len(column), 1), size=len(replaced)))
    if kind == "date":
        column.iloc[slipped] += (rng.choice(_DAYS_OFF, len(slipped)) * rng.choice([-1, 1], len(slipped))).astype(
            "m8[D]"
        )
    elif len(slipped):
        letters = _LETTERS if kind == "name" else "0123456789"
        column.iloc[slipped] = [
            mistype(value, rng.random(), rng.random(), rng.random(), letters) for value in column.iloc[slipped]
        ]
    return column


def _slip(column: Column, codes: Ints, rng: np.random.Generator) -> Array:
    if column.attribute.kind == "name":
        return np.array([mistype(name, *rng.random(3)) for name in column.values[codes]], dtype=object)
    steps = _DAYS_OFF if column.attribute.kind == "date" else [1, 1, 1, 2]
    offset = rng.choice(steps, len(codes)) * rng.choice([-1, 1], len(codes))
    return column.values[(codes + offset) % len(column.values)]


def mistype(name: str, how: float, where: float, which: float, letters: str = _LETTERS) -> str:
    """A name with one typing error, chosen by three uniform draws."""
    at, letter = 1 + int(where * (len(name) - 2)), letters[int(which * 10)]
    head, tail = name[:at], name[at:]
    edits = (head + letter + tail[1:], head + tail[1:], head + letter + tail, head + tail[1::-1] + tail[2:], name[:4])
    return edits[int(how * len(edits))]
