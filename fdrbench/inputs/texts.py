"""A column as its distinct texts. Cleaning then costs one step per value, however many records share it."""

import datetime
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fdrbench.core.arrays import Bools, Ints
from fdrbench.core.errors import InputError

MOST_CHARACTERS = 1000
#: Odd values are slips up to the first share of a column. Past the second, it is of another kind.
FEW, MOST_UNREADABLE = 0.05, 0.5
#: How R, Stata, SAS, Python and databases write a missing number or date. In text, these may be real values.
NOT_AVAILABLE = r"na|nan|nat|n/a|null|none|\.[a-z_]?"
_NEVER_VALUES = ("#N/A", "#NULL!", "#VALUE!", "#DIV/0!", "#REF!", "<NA>", "\\N")
# Full-width characters, curly apostrophes and dashes become plain, and invisible characters go.
_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u2018\u2019\u2011\u2013\u2212", "''---", "\0\u200b\ufeff\u00ad"
)
_SAMPLE = 2000


@dataclass(frozen=True)
class Texts:
    """The texts of one column, and each record's position among them. Missing is the empty text."""

    #: What messages call the column.
    place: str
    values: pa.Array
    codes: Ints
    #: Which of them were stored as text, and not as numbers or dates. A sheet's column may mix those.
    written: Bools

    @classmethod
    def of(cls, column: pd.Series, label: str = "") -> Texts:
        place = f"Column {column.name!r} of {label}"
        if holds_lists(column):
            column = column.map(lambda items: " ".join(map(_as_text, items)), na_action="ignore")
        try:
            codes, distinct = factorized(column)
            written = np.full(len(distinct) + 1, stored := pd.api.types.infer_dtype(distinct) == "string")
            if distinct.dtype.kind == "O" and not stored:
                written[:-1] = [isinstance(value, str) for value in distinct]
            plain = stored or distinct.dtype.kind in "iu"
            values = pa.array(distinct if plain else list(map(_as_text, np.asarray(distinct, _scalars(distinct)))))
        except TypeError, UnicodeError, pa.ArrowException:
            raise InputError(f"{place} holds bytes or other objects; give it text, numbers, dates or lists.") from None
        values = pa.chunked_array([values] if isinstance(values, pa.Array) else values).cast(pa.large_string())
        values = pa.concat_arrays([*values.chunks, pa.array([""], pa.large_string())])
        texts = cls(place, pc.ascii_trim_whitespace(values), np.where(codes < 0, len(distinct), codes), written)
        if (long := as_mask(pc.greater(pc.utf8_length(texts.values), MOST_CHARACTERS))).any():
            texts.refuse(long, f"over the limit of {MOST_CHARACTERS:,} characters", "shorten them, or leave it out")
        return texts

    @cached_property
    def keys(self) -> pa.Array:
        """The texts without letter case."""
        return _mended(pc.ascii_lower(self.values), pc.invert(pc.string_is_ascii(self.values)), str.casefold)

    @cached_property
    def counts(self) -> Ints:
        """How many records hold each text. Missing values count for nothing."""
        return np.bincount(self.codes, minlength=len(self.values)) * as_mask(pc.not_equal(self.values, ""))

    @cached_property
    def sample(self) -> Texts:
        """Values from all through the file: enough to tell what sort of column this is."""
        present = self.codes[self.counts[self.codes] > 0]
        codes, used = pd.factorize(present[:: max(1, len(present) // _SAMPLE)])
        return replace(self, values=self.values.take(used), codes=codes, written=self.written[used])

    @property
    def by_record(self) -> pa.Array:
        return self.values.take(self.codes)

    @property
    def known(self) -> Texts:
        """Without NA and its kin, for a column of numbers."""
        return self.rewritten(self.matching(NOT_AVAILABLE), "")

    def matching(self, pattern: str) -> Bools:
        """Which texts match a lower-case pattern from end to end."""
        return as_mask(pc.match_substring_regex(self.keys, f"^(?:{pattern})$"))

    def share(self, chosen: Bools) -> float:
        """The share of the values that the chosen texts make up."""
        return int(self.counts[chosen].sum()) / max(int(self.counts.sum()), 1)

    def rewritten(self, chosen: Bools, values: pa.Array | str) -> Texts:
        return replace(self, values=pc.if_else(chosen, values, self.values)) if chosen.any() else self

    def tidied(self) -> Texts:
        """With one form for spaces, accents and apostrophes, and without spreadsheets' error cells."""
        odd = pc.or_(pc.invert(pc.ascii_is_printable(self.values)), pc.match_substring_regex(self.values, '  |^="'))
        tidy = replace(self, values=_mended(self.values, odd, _tidy))
        return tidy.rewritten(as_mask(pc.is_in(tidy.values, pa.array(_NEVER_VALUES))), "")

    def without(self, codes: Sequence[str]) -> Texts:
        """With these codes blanked, in any letter case. NA and NULL spare the surnames Na and Null."""
        if not codes:
            return self
        loose = pa.array([_tidy(code).casefold() for code in codes if code not in ("NA", "NULL")], pa.string())
        return self.rewritten(as_mask(pc.or_(pc.is_in(self.values, pa.array(codes)), pc.is_in(self.keys, loose))), "")

    def refuse(self, chosen: Bools, problem: str, fix: str) -> NoReturn:
        """Say how many values have a problem and where the first is, without quoting any."""
        records = np.flatnonzero(chosen[self.codes])
        many = f"{len(records):,} values" if len(records) > 1 else "a value"
        raise InputError(f"{self.place} has {many} {problem}, first in record {records[0] + 1:,}; {fix}.")


def factorized(column: pd.Series) -> tuple[Ints, pd.Index]:
    """`pd.factorize`, with texts compared by Arrow, since pandas compares Python's only as far as a NUL."""
    return pd.factorize(column.astype("string[pyarrow]") if pd.api.types.infer_dtype(column) == "string" else column)


def holds_lists(column: pd.Series) -> bool:
    """Whether every value of a column is a list, as of tokens or of phonetic codes."""
    listed = (isinstance(value, list | tuple | np.ndarray) for value in column if pd.isna(value) is not True)
    return next(listed, False) and all(listed)


def as_mask(flags: pa.Array) -> Bools:
    return flags.to_numpy(zero_copy_only=False)


def _scalars(distinct: pd.Index) -> type:
    # Widening a single-precision number would give it digits that nobody typed.
    return np.float32 if distinct.dtype.name.lower().startswith("float32") else object


def _as_text(value: object) -> str:
    if isinstance(value, float | np.floating | Decimal):
        if value != value:
            return ""
        return str(int(value)) if abs(float(value)) < 2**53 and value == int(value) else str(value)
    if isinstance(value, datetime.datetime):
        return str(value.date() if value.time() == datetime.time() else value)
    return value.decode() if isinstance(value, bytes) else str(value)


def _tidy(text: str) -> str:
    # Exports write ="007" to keep leading zeros from Excel.
    text = text[2:-1] if text.startswith('="') and text.endswith('"') and text[2:-1].isdigit() else text
    return unicodedata.normalize("NFC", " ".join(text.translate(_PLAIN).split()))


def _mended(values: pa.Array, chosen: pa.Array, mend: Callable[[str], str]) -> pa.Array:
    """Apply a Python function to the few texts that Arrow's functions cannot handle."""
    mended = pa.array(list(map(mend, values.filter(chosen).to_pylist())), values.type)
    return pc.replace_with_mask(values, chosen, mended) if len(mended) else values
