"""Agreement levels: how two values of one field compare."""

import unicodedata
from collections.abc import Callable

import numpy as np
import pandas as pd
from numba import types
from numba.extending import intrinsic
from rapidfuzz import distance, process

from fdrbench.core.arrays import Array, Ints, kernel
from fdrbench.core.dates import MISTYPED, NO_DAY, NO_MONTH
from fdrbench.core.fields import KINDS, Kind

#: Gives one spelling to the ways in which a name is written.
Cleaner = Callable[[str], str]

MISSING, EQUAL, DIFFERENT, CLOSE, NEAR, ALIKE = range(6)
#: Free text, places and measurements have eight grades, from CLOSE on. These are each grade's least cosine, its most
#: metres, and the most records in a million that lie between two values.
COSINES = (0.9, 0.75, 0.62, 0.5, 0.4, 0.3, 0.22, 0.15)
_METRES = (10, 30, 100, 300, 1000, 3000, 10_000, 30_000)
_BETWEEN = (100, 300, 1000, 3000, 10_000, 30_000, 80_000, 200_000)
LEVELS = CLOSE + len(COSINES)


def _graded(names: list[str]) -> dict[int, str]:
    return {EQUAL: "equal", **dict(enumerate(names, CLOSE)), DIFFERENT: "different"}


#: The levels that each kind can take, from the strongest agreement to none.
LEVEL_NAMES: dict[Kind, dict[int, str]] = {
    "exact": {EQUAL: "equal", DIFFERENT: "different"},
    "name": {EQUAL: "equal", CLOSE: "one edit", NEAR: "70% similar", ALIKE: "alike", DIFFERENT: "different"},
    "number": {EQUAL: "equal", CLOSE: "one step apart", NEAR: "near", DIFFERENT: "different"},
    "date": {EQUAL: "equal", CLOSE: "one slip", NEAR: "near", ALIKE: "equal as far as known", DIFFERENT: "different"},
    "identifier": {EQUAL: "equal", CLOSE: "one edit", NEAR: "two edits", DIFFERENT: "different"},
    "postcode": {EQUAL: "equal", CLOSE: "one edit", NEAR: "same first half", DIFFERENT: "different"},
    "text": _graded([f"{cosine:.0%} similar" for cosine in COSINES]),
    "coordinates": _graded([f"within {metres:,} m" for metres in _METRES]),
    "measurement": _graded([f"within {between / 10**4:g}% of records" for between in _BETWEEN]),
}
#: The kinds whose unequal values need a closer look at their texts.
SPELT: tuple[Kind, ...] = ("name", "identifier", "postcode", "text")

_NUMBER, _DATE, _TEXT, _PLACE = (KINDS.index(kind) for kind in ("number", "date", "text", "coordinates"))
_LATIN_ACCENTS = dict.fromkeys(range(0x300, 0x370))
#: The positions in `KINDS` from this one on have grades that a trait settles.
FINELY_GRADED = _PLACE
_DIGITS = 10**8
# A place's trait counts hundred-thousandths of a degree, each of which is this long on a meridian.
_PER_DEGREE, _STEP_METRES = 100_000, 1.112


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
    """Each date's day number and its digits, packed in one integer. An unknown month or day is 00."""
    dates = pd.DatetimeIndex(values)
    days, seconds = np.divmod(dates.to_numpy("datetime64[s]").astype(np.int64), 86_400)
    digits = 100 * dates.month * (seconds < NO_MONTH) + dates.day * (seconds < NO_DAY)
    mistyped = seconds >= MISTYPED
    # An impossible date is near no other, so each gets a day number of its own, past any real one.
    days = np.where(mistyped, 10**7 + 8 * (dates.year.to_numpy(np.int64) * MISTYPED + seconds), days)
    return days * _DIGITS + dates.year.to_numpy(np.int64) * 10_000 + np.where(mistyped, seconds - MISTYPED, digits)


def share_compatible(traits: Ints, left: Array, right: Array) -> float:
    """The share of pairs whose unequal dates agree as far as they go, from how many records of each file hold each."""
    digits, pairs = traits % _DIGITS, 0.0
    for size in (100, 10_000):
        period = digits // size
        named = (digits % size == 0) & ((size > 100) | (period % 100 > 0))
        for one, other in ((left, right), (right, left)):
            pairs += one[named] @ (np.bincount(period, other)[period[named]] - other[named])
    return pairs / max(left.sum() * right.sum(), 1)


def place_traits(texts: Array) -> Ints:
    """Each place's latitude and longitude, counted from the south and the west, and packed in one integer."""
    degrees = np.array(" ".join(texts).split(), float).reshape(-1, 2)
    north, east = np.rint((degrees + np.array([90, 180])) * _PER_DEGREE).astype(np.int64).T
    return north << 32 | east


def place_order(traits: Ints) -> Ints:
    """Positions on a Z-order curve, which keeps most neighbours together."""
    bits = np.arange(26)[:, None]
    return ((traits >> (32 + bits) & 1) << (2 * bits + 1) | (traits >> bits & 1) << (2 * bits)).sum(axis=0)


@intrinsic  # type: ignore[untyped-decorator]
def bits_set(_context: object, _value: object) -> object:
    return types.int64(types.int64), lambda _context, builder, _signature, values: builder.ctpop(values[0])


@kernel
def _date_level(left: int, right: int) -> int:
    days = abs(left // _DIGITS - right // _DIGITS)
    left, right = left % _DIGITS, right % _DIGITS
    same_year = left // 10_000 == right // 10_000
    if left % 100 == 0 or right % 100 == 0:
        months = left // 100 % 100, right // 100 % 100
        return ALIKE if same_year and (min(months) == 0 or months[0] == months[1]) else DIFFERENT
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
def _grade(distance: float, limits: tuple[int, ...]) -> int:
    for grade, most in enumerate(limits):
        if distance <= most:
            return CLOSE + grade
    return DIFFERENT


@kernel
def _place_level(left: int, right: int) -> int:
    north, east = abs((left >> 32) - (right >> 32)), abs((left & 0xFFFFFFFF) - (right & 0xFFFFFFFF))
    if north * _STEP_METRES > _METRES[-1]:
        return DIFFERENT
    narrowing = np.sin(np.radians(((left >> 32) + (right >> 32)) / 2 / _PER_DEGREE))
    metres = _STEP_METRES * np.hypot(north, min(east, 360 * _PER_DEGREE - east) * narrowing)
    return _grade(metres, _METRES)


@kernel
def unequal_level(kind: int, left: int, right: int, reach: int) -> int:
    """The level of two unequal values, from their traits. For `SPELT` kinds, ALIKE only means worth a closer look."""
    if kind == 0:
        return DIFFERENT
    if kind == _NUMBER:
        gap = abs(left - right)
        return CLOSE if gap <= 1 else NEAR if gap <= reach else DIFFERENT
    if kind == _DATE:
        return _date_level(left, right)
    if kind == _PLACE:
        return _place_level(left, right)
    if kind >= FINELY_GRADED:
        return _grade(abs(left - right), _BETWEEN)
    shared = bits_set(left & right)
    least = 5 if kind == _TEXT else 2 * min(bits_set(left), bits_set(right))
    return ALIKE if 5 * shared >= least else DIFFERENT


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


def identifier_levels(left: Array, right: Array, longest: Ints) -> Array:
    """The levels of pairs of unequal identifiers. Two neighbours in each other's place are one edit."""
    edits = process.cpdist(left, right, scorer=distance.OSA.distance, dtype=np.int32)
    return np.select([4 * edits > longest, edits <= 1, edits == 2], [DIFFERENT, CLOSE, NEAR], DIFFERENT)


def postcode_levels(left: Array, right: Array, longest: Ints) -> Array:
    """The levels of pairs of unequal postcodes, whose first characters name the wider area."""
    edits = process.cpdist(left, right, scorer=distance.OSA.distance, dtype=np.int32)
    shared = process.cpdist(left, right, scorer=distance.Prefix.similarity, dtype=np.int32)
    return np.select([edits <= 1, 2 * shared >= longest], [CLOSE, NEAR], DIFFERENT)
