"""Array types, and the few array helpers that several subpackages need."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


_ROWS_PER_TASK = 20_000
PAIRS_PER_TASK = 250_000


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a loop with numba. It is cached on disk, and releases the GIL so that threads can share it."""
    from numba import njit

    compiled = njit(nogil=True, error_model="numpy")(function)
    # A secure server may have no folder to write to. Each process then compiles for itself.
    with suppress(RuntimeError, AttributeError):
        compiled.enable_caching()
    return cast(F, compiled)


def in_threads[T](work: Callable[[int], T], tasks: int) -> list[T]:
    """Run `work(0)` to `work(tasks - 1)` on the cores that this process may use, keeping their order."""
    if tasks <= 1:
        return [work(task) for task in range(tasks)]
    from numba import config

    # joblib lowers this setting in its workers, so nested work does not oversubscribe the cores.
    with ThreadPoolExecutor(config.NUMBA_NUM_THREADS) as pool:
        return list(pool.map(work, range(tasks)))


def in_chunks[T](work: Callable[[slice], T], rows: int, size: int = _ROWS_PER_TASK) -> list[T]:
    """Run `work` on consecutive slices of `rows` rows, in threads. There is always at least one slice."""
    return in_threads(lambda task: work(slice(task * size, (task + 1) * size)), max(1, -(-rows // size)))


def filled(work: Callable[[slice], Array], rows: int) -> Floats:
    """One number per row, from `work` on slices of the rows. Its temporary arrays then stay small."""
    result = np.empty(rows)
    in_chunks(lambda part: np.copyto(result[part], work(part)), rows, PAIRS_PER_TASK)
    return result


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Concatenate `arange(start, start + length)` for each start and length."""
    ends = np.cumsum(lengths)
    positions = np.repeat(starts - (ends - lengths), lengths).astype(np.int64, copy=False)
    positions += np.arange(len(positions))
    return positions


def sample_rows(size: int, most: int) -> Ints:
    """Every row of a small table, or a fixed random sample of a large one."""
    return np.arange(size) if size <= most else np.sort(np.random.default_rng(0).choice(size, most, replace=False))


def scramble(values: Array) -> NDArray[np.uint64]:
    """Map integers one to one onto well-spread 64-bit keys (the SplitMix64 finaliser)."""
    keys = values.astype(np.uint64)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys ^= keys >> np.uint64(shift)
        keys *= np.uint64(multiplier)
    return keys ^ (keys >> np.uint64(31))


def row_keys(codes: Ints, columns: Bools | bool = True) -> NDArray[np.uint64]:
    """One 64-bit key per row of integer codes: rows that are equal in these columns get equal keys."""
    multipliers = (scramble(np.arange(1, codes.shape[1] + 1)) | np.uint64(1)) * columns
    return np.einsum("ij,j->i", codes, multipliers, dtype=np.uint64, casting="unsafe")


def first_rows(groups: Ints, count: int) -> Ints:
    """The first row of each of `count` groups, given each row's group."""
    first = np.empty(count, np.int64)
    first[groups[::-1]] = np.arange(len(groups) - 1, -1, -1)
    return first


def at_or_above(scores: Floats, thresholds: Floats, weights: Array | None = None) -> Floats:
    """The number, or total weight, of the scores at or above each of the ascending thresholds."""
    return tally(np.searchsorted(thresholds, scores, side="right"), len(thresholds), weights)


def tally(passed: Ints, thresholds: int, weights: Array | None) -> Floats:
    """`at_or_above`, from the number of thresholds that each score passes."""
    return np.cumsum(np.bincount(passed, weights, thresholds + 1)[::-1], dtype=np.float64)[::-1][1:]


def dot(left: Array, right: Array) -> float:
    """The dot product of two vectors. BLAS would start threads for it, which costs more than the sum."""
    return float(np.einsum("i,i", left, right))


def ratio(top: Array | float, bottom: Array | float) -> Floats:
    """`top / bottom`, undefined (NaN) where the bottom is 0."""
    return top / np.where(bottom == 0, np.nan, bottom)


def value_ranks(frame: pd.DataFrame) -> Ints:
    """Each value's rank among its column's distinct values, from 1. Missing values are 0."""
    return np.column_stack([pd.factorize(frame[name], sort=True)[0] + 1 for name in frame]).astype(np.int32)
