"""Agreement levels: how two values of one field compare."""

import unicodedata

import numpy as np
import pandas as pd
from numba import types
from numba.extending import intrinsic
from rapidfuzz import distance, process

from fdrbench.arrays import Array, Ints, kernel
from fdrbench.fields import KINDS, Kind

MISSING, EQUAL, DIFFERENT, CLOSE, NEAR, ALIKE = range(6)
LEVELS = 6

#: The levels that each kind can take, from the strongest agreement to none.
LEVEL_NAMES: dict[Kind, dict[int, str]] = {
    "exact": {EQUAL: "equal", DIFFERENT: "different"},
    "name": {EQUAL: "equal", CLOSE: "one edit", NEAR: "70% similar", ALIKE: "alike", DIFFERENT: "different"},
    "number": {EQUAL: "equal", CLOSE: "one step apart", NEAR: "near", DIFFERENT: "different"},
    "date": {EQUAL: "equal", CLOSE: "one slip", NEAR: "near", DIFFERENT: "different"},
}

_NAME, _NUMBER, _DATE = (KINDS.index(kind) for kind in ("name", "number", "date"))
_LATIN_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_DIGITS = 10**8


def fold(name: str) -> str:
    """A name in lower case and without accents. Other scripts keep their letters and their own marks."""
    text = name.casefold().replace("\0", "")
    return text if text.isascii() else unicodedata.normalize("NFD", text).translate(_LATIN_ACCENTS)


def name_traits(texts: Array) -> Ints:
    """Each text's set of padded letter pairs, hashed into 64 bits."""
    if len(texts) == 0:
        return np.empty(0, np.int64)
    letters = np.frombuffer(("\0" + "\0".join(texts) + "\0").encode("utf-32-le"), np.uint32)
    hashed = (letters[:-1] * np.uint32(131) + letters[1:]) * np.uint32(2654435761) >> np.uint32(26)
    return np.bitwise_or.reduceat(np.int64(1) << hashed.astype(np.int64), np.flatnonzero(letters[:-1] == 0))


def date_traits(values: pd.Index) -> Ints:
    """Each date's day number and its digits, packed in one integer."""
    dates = pd.DatetimeIndex(values)
    days = dates.to_numpy("datetime64[D]").astype(np.int64)
    return days * _DIGITS + (dates.year * 10_000 + dates.month * 100 + dates.day).to_numpy(np.int64)


@intrinsic  # type: ignore[untyped-decorator]
def bits_set(_context: object, _value: object) -> object:
    return types.int64(types.int64), lambda _context, builder, _signature, values: builder.ctpop(values[0])


@kernel
def _date_level(left: int, right: int) -> int:
    days = abs(left // _DIGITS - right // _DIGITS)
    left, right = left % _DIGITS, right % _DIGITS
    same_year = left // 10_000 == right // 10_000
    parts = same_year + (left // 100 % 100 == right // 100 % 100) + (left % 100 == right % 100)
    swapped = same_year and left % 100 == right // 100 % 100 and right % 100 == left // 100 % 100
    if days <= 1 or swapped:
        return CLOSE
    if parts < 2:
        return NEAR if days <= 7 else DIFFERENT
    slips = 0
    for _ in range(8):
        slips += left % 10 != right % 10
        left, right = left // 10, right // 10
    return CLOSE if slips == 1 else NEAR


@kernel
def unequal_level(kind: int, left: int, right: int, reach: int) -> int:
    """The level of two unequal values, from their traits. For names, ALIKE only means worth a closer look."""
    if kind == _NAME:
        shared = bits_set(left & right)
        return ALIKE if 5 * shared >= 2 * min(bits_set(left), bits_set(right)) else DIFFERENT
    if kind == _NUMBER:
        gap = abs(left - right)
        return CLOSE if gap <= 1 else NEAR if gap <= reach else DIFFERENT
    return _date_level(left, right) if kind == _DATE else DIFFERENT


@kernel
def rough_levels(
    left: Ints, right: Ints, codes: tuple[Ints, Ints], traits: tuple[Ints, Ints], kinds: Ints, reach: Ints
) -> Array:
    """The level of every field for each pair of rows, before names get their closer look."""
    levels = np.empty((len(left), len(kinds)), np.uint8)
    for pair in range(len(left)):
        i, j = left[pair], right[pair]
        for k in range(len(kinds)):
            if codes[0][i, k] == 0 or codes[1][j, k] == 0:
                levels[pair, k] = MISSING
            elif codes[0][i, k] == codes[1][j, k]:
                levels[pair, k] = EQUAL
            else:
                levels[pair, k] = unequal_level(kinds[k], traits[0][i, k], traits[1][j, k], reach[k])
    return levels


def name_levels(left: Array, right: Array, longest: Ints) -> Array:
    """The levels of pairs of unequal folded names, given the length of the longer in each pair."""
    edits = process.cpdist(left, right, scorer=distance.OSA.distance, dtype=np.int32)
    levels = np.select([(edits <= 1) & (2 * edits < longest), 10 * edits <= 3 * longest], [CLOSE, NEAR], DIFFERENT)
    rest = np.flatnonzero(levels == DIFFERENT)
    similarity = process.cpdist(left[rest], right[rest], scorer=distance.JaroWinkler.similarity)
    levels[rest[similarity >= 0.8]] = ALIKE
    return levels
