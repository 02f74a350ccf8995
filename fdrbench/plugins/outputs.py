"""Check what plugins return before anything is counted."""

from dataclasses import dataclass
from typing import NoReturn

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Floats, Ints
from fdrbench.core.errors import PluginError
from fdrbench.core.links import Scale
from fdrbench.plugins.contracts import Sample


@dataclass(frozen=True)
class ScoredPairs:
    """A linker's output, checked."""

    a_row: Ints
    b_row: Ints
    score: Floats
    scale: Scale


def checked_pairs(output: object, size_a: int, size_b: int, name: str) -> ScoredPairs:
    """Read a linker's output, or say how it breaks the contract."""

    def refuse(problem: str) -> NoReturn:
        raise PluginError(f"The linker {name!r} returned {problem}.")

    if not isinstance(output, pd.DataFrame):
        refuse(f"a {type(output).__name__}; return a DataFrame with columns a_row, b_row and probability")
    scale: Scale = "weight" if "weight" in output and "probability" not in output else "probability"
    wanted = ["a_row", "b_row", scale]
    if len(output) == 0:
        return ScoredPairs(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), scale)
    if absent := [column for column in wanted if list(output.columns).count(column) != 1]:
        refuse(f"no single column {absent[0]!r}; return a_row, b_row and probability (or weight), once each")
    a_row, b_row, score = (
        pd.to_numeric(output[column], errors="coerce").to_numpy(np.float64, na_value=np.nan) for column in wanted
    )
    for column, values in zip(wanted, (a_row, b_row, score), strict=True):
        if bad := np.count_nonzero(~np.isfinite(values)):
            refuse(f"{bad:,} NaN, infinite or non-numeric values in {column!r}; drop or fill those pairs")
    for column, rows, size in (("a_row", a_row, size_a), ("b_row", b_row, size_b)):
        if bad := np.count_nonzero((rows < 0) | (rows >= size) | (rows != np.floor(rows))):
            refuse(
                f"{bad:,} values of {column!r} out of range; give positions from 0 to {size - 1:,} "
                "in the frame that the linker was passed"
            )
    if scale == "probability" and (bad := np.count_nonzero((score < 0) | (score > 1))):
        refuse(f"{bad:,} probabilities outside 0 to 1; if they are match weights, name the column 'weight'")
    pairs = ScoredPairs(a_row.astype(np.int64), b_row.astype(np.int64), score, scale)
    keys = np.sort(pairs.a_row * size_b + pairs.b_row)
    if bad := np.count_nonzero(keys[1:] == keys[:-1]):
        refuse(f"{bad:,} duplicate pairs; return each pair once, with its best score")
    return pairs


def checked_sample(sample: object, like: pd.DataFrame, size: int, name: str) -> Sample:
    """Give decoys the columns and dtypes of the real file, so that nothing tells them apart."""

    def refuse(problem: str) -> NoReturn:
        raise PluginError(f"The synthesiser {name!r} returned {problem}.")

    if not isinstance(sample, Sample) or not isinstance(sample.records, pd.DataFrame):
        refuse("no table of decoys; return a DataFrame from a function, or a Sample from a plugin")
    if len(sample.records) != size:
        refuse(f"{len(sample.records):,} decoys; return the {size:,} that were asked for")
    columns = {}
    for column, dtype in like.dtypes.items():
        if column not in sample.records:
            refuse(f"no column {column!r}; return every linking field")
        values = _like(sample.records[column].reset_index(drop=True), dtype)
        if values is None:
            refuse(f"values of {column!r} that the real file's type ({dtype}) cannot hold; keep their form")
        columns[column] = values
    donors = sample.donors
    if donors is not None and (donors.shape != (size, like.shape[1]) or donors.max() >= len(like)):
        refuse("donors of the wrong shape or range; give one row position per decoy and field")
    return Sample(pd.DataFrame(columns), donors)


def _like(values: pd.Series, dtype: np.dtype[np.generic]) -> pd.Series | None:
    if dtype.kind == "O":
        values = values.astype(object).where(values.notna(), None)
        return values if pd.api.types.infer_dtype(values) in ("string", "empty") else None
    try:
        cast = values.astype(dtype)
    except TypeError, ValueError:
        return None
    return cast if dtype.kind != "i" or (cast == values.astype(np.float64)).all() else None
