"""Give one field one type and one spelling per value in both files."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fdrbench.arrays import Array, Ints
from fdrbench.errors import InputError
from fdrbench.fields import Field

# How R, Stata, SAS and databases write a missing number or date. In text, these may be real values.
_MISSING_NUMBERS = {"", "na", "nan", "nat", "n/a", "null", "."}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?")
# Leading zeros and digits past float precision would be lost in a number.
_CODE = re.compile(r"0\d+|\d{16,}")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.]?(\d{2})[-/.]?(\d{2})(?:[ t].*)?")
_LEAST_READABLE_DATES = 0.8


def harmonise(field: Field, columns: Sequence[pd.Series]) -> list[Array]:
    """Return the columns as arrays of one dtype: int64, float64, datetime64[s], or text with None."""
    codes, texts = _distinct_texts(columns)
    counts = np.bincount(np.concatenate(codes), minlength=len(texts))
    keys = [text.casefold() for text in texts]
    if field.kind == "date":
        values = _dates(field, keys, counts)
    elif field.kind == "number" or (field.kind == "exact" and _all_plain_numbers(keys)):
        values = _numbers(field, keys, counts)
    else:
        values = _commonest_spellings(texts, keys, counts)
    return [values[column] for column in codes]


def _distinct_texts(columns: Sequence[pd.Series]) -> tuple[list[Ints], list[str]]:
    """Each column as positions in one list of texts, whose first entry stands for missing."""
    codes, texts = [], [""]
    for column in columns:
        positions, distinct = pd.factorize(column)
        codes.append(np.where(positions < 0, 0, positions + len(texts)))
        texts += [_as_text(value) for value in distinct.tolist()]
    return codes, texts


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return unicodedata.normalize("NFC", " ".join(str(value).split()))


def _all_plain_numbers(keys: list[str]) -> bool:
    return all(key in _MISSING_NUMBERS or (_NUMBER.fullmatch(key) and not _CODE.fullmatch(key)) for key in keys)


def _numbers(field: Field, keys: list[str], counts: Ints) -> Array:
    readable = np.array([key in _MISSING_NUMBERS or bool(_NUMBER.fullmatch(key)) for key in keys])
    if not readable.all():
        raise InputError(
            f"Field {field.name!r} has {counts[~readable].sum():,} values that are not numbers; "
            "blank them, or drop ':number' to compare the field exactly."
        )
    values = np.array([np.nan if key in _MISSING_NUMBERS else float(key) for key in keys])
    used = values[counts > 0]
    if ((used == np.round(used)) & (np.abs(used) < 2**53)).all():
        return np.nan_to_num(values).astype(np.int64)
    return values


def _dates(field: Field, keys: list[str], counts: Ints) -> Array:
    found = [_YEAR_FIRST.fullmatch(key) for key in keys]
    digits = ["".join(match.groups()) if match else None for match in found]
    values = pd.to_datetime(digits, format="%Y%m%d", errors="coerce").to_numpy("datetime64[s]")
    given = counts[[key not in _MISSING_NUMBERS for key in keys]].sum()
    readable = counts[~np.isnat(values)].sum()
    if readable < _LEAST_READABLE_DATES * given:
        raise InputError(
            f"Field {field.name!r} has {given - readable:,} values that are not dates; "
            "write them as 1980-01-31, or drop ':date' to compare the field exactly."
        )
    return values


def _commonest_spellings(texts: list[str], keys: list[str], counts: Ints) -> Array:
    """Spell each value as most records do, so that a clean file reaches the linker unchanged."""
    spelling: dict[str, str | None] = {"": None}
    for position in np.argsort(-counts, kind="stable").tolist():
        spelling.setdefault(keys[position], texts[position])
    return np.array([spelling[key] for key in keys], dtype=object)
