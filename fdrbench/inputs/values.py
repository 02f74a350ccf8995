"""Give one field one type and one spelling per value in both files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fdrbench.core.arrays import Array, Bools, Ints, first_rows
from fdrbench.core.dates import is_partial
from fdrbench.core.errors import InputError
from fdrbench.core.fields import Kind
from fdrbench.inputs import numbers
from fdrbench.inputs.columns import column_key
from fdrbench.inputs.coordinates import as_places
from fdrbench.inputs.dates import as_dates, looks_like_dates
from fdrbench.inputs.formats import VALUE_LABELS
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.texts import FEW, MOST_UNREADABLE, Texts, as_mask


@dataclass(frozen=True)
class Typed:
    """One field of both files: its distinct values, and each record's position among them."""

    #: Of type int64, float64, timestamp[s] or text. Missing is null.
    values: pa.Array
    codes: list[Ints]
    #: Whether the values were read as numbers, codes or dates, and none of them lost anything by that.
    converted: bool = False
    #: In each file, the records whose values could not be read, and so count as missing.
    unreadable: Sequence[Ints] = (np.empty(0, np.int64),) * 2

    @classmethod
    def of(cls, values: Sequence[Array], columns: Sequence[Texts], unread: Sequence[Bools] = ()) -> Typed:
        """From the value of each text of each column, and which of those texts could not be read."""
        joined = pc.dictionary_encode(pa.array(np.concatenate(values), from_pandas=True), null_encoding="encode")
        return cls(joined.dictionary, _record_codes(joined.indices.to_numpy(), columns), True).lacking(unread, columns)

    def lacking(self, unread: Sequence[Bools], columns: Sequence[Texts]) -> Typed:
        """With a note of the records whose texts could not be read."""
        records = [np.flatnonzero(chosen[texts.codes]) for chosen, texts in zip(unread, columns, strict=False)]
        return replace(self, unreadable=records, converted=False) if any(map(len, records)) else self

    def columns(self) -> list[pd.Series]:
        """The files' columns, of one dtype: int64, float64, datetime64[s], or text with None."""
        values = self.values.to_numpy(zero_copy_only=False)
        return [pd.Series(values[codes], dtype=values.dtype) for codes in self.codes]

    def present_codes(self) -> list[Ints]:
        """The codes, with -1 for missing."""
        missing = as_mask(self.values.is_null())
        return [np.where(missing[codes], -1, codes) for codes in self.codes]


def harmonise(kind: Kind, columns: Mapping[str, pd.Series], reading: Reading) -> Typed:
    """Type one field, given its column of each file by the file's label. One file will do.

    A value that cannot be read as its kind counts as missing. Only a whole column is ever refused.
    """
    missing, readings = missing_codes(reading, list(columns.values())), reading.per_file()
    stored = [Texts.of(column, label).tidied().without(missing) for label, column in columns.items()]
    texts = [each.without(missing) for each in _with_labels(kind, stored, list(columns.values()))]
    try:
        if kind == "date" or (kind in ("exact", "measurement") and any(map(looks_like_dates, texts))):
            return _dates(texts, readings, missing)
        numeric = kind == "exact" and any(map(numbers.looks_numeric, texts))
        if numeric and all(map(numbers.has_decimal_codes, texts)):
            return _one_spelling([each.known for each in texts])
        if numeric or kind in ("number", "measurement"):
            sides = zip(texts, readings, texts[::-1], strict=False)
            texts = [numbers.plain_numbers(each, own.decimal, other, missing) for each, own, other in sides]
    except InputError:
        # Values that are ambiguous in the same way in both files can still be compared as they are written.
        if kind != "exact" or texts[0].share(as_mask(pc.is_in(texts[0].keys, texts[-1].keys))) <= FEW:
            raise
        return _one_spelling(texts)
    if kind in ("number", "measurement"):
        return _quantities(texts)
    if kind == "coordinates":
        places, unread = zip(*map(as_places, texts), strict=True)
        return replace(Typed.of(places, texts, unread), converted=False)
    return _codes(texts, numeric) if numeric or kind in ("identifier", "postcode") else _one_spelling(texts)


def missing_codes(reading: Reading, columns: list[pd.Series]) -> list[str]:
    """The codes for every field, and those written as "column:code" for this one."""
    names = {column_key(column.name) for column in columns}
    split = [(code, *code.partition(":")) for code in reading.missing]
    return [(own if colon and column_key(name) in names else code).strip() for code, name, colon, own in split]


def _with_labels(kind: Kind, texts: list[Texts], columns: list[pd.Series]) -> list[Texts]:
    """Put Stata's and SPSS's value labels in place of their codes, where the codes differ between the files."""
    labels = [column.attrs.get(VALUE_LABELS, {}).get(column.name, {}) for column in columns]
    if kind not in ("exact", "name", "text") or not any(labels):
        return texts
    shown, code_of = [], []
    for each, own in zip(texts, labels, strict=True):
        label_of = {str(code).removesuffix(".0"): label for code, label in own.items()}
        codes = each.values.to_pylist()
        shown.append(replace(each, values=pa.array([label_of.get(c, c) for c in codes], each.values.type)).tidied())
        code_of.append(dict(zip(shown[-1].keys.to_pylist(), codes, strict=True)))
    first, second = code_of[0], code_of[-1]
    return shown if kind == "name" or any(first[key] != second[key] for key in first.keys() & second) else texts


def _dates(texts: list[Texts], readings: Sequence[Reading], missing: list[str]) -> Typed:
    read = (as_dates(each, own.date_format, missing) for each, own in zip(texts, readings, strict=False))
    dates, unread = zip(*read, strict=True)
    typed = Typed.of(dates, texts, unread)
    return replace(typed, converted=False) if is_partial(typed.values.to_pandas()).any() else typed


def _quantities(texts: list[Texts]) -> Typed:
    unread = list(map(numbers.not_numbers, texts))
    for each, other in zip(texts, unread, strict=True):
        if each.share(other) >= MOST_UNREADABLE:
            fix = "name codes for missing values with --missing, or drop ':number' to compare the field exactly"
            each.refuse(other, "that cannot be read as numbers", fix)
    return Typed.of(numbers.as_numbers(texts), texts, unread)


def _codes(texts: list[Texts], numeric: bool) -> Typed:
    """`numeric` codes are numbers if none loses anything by that. The others lose what groups their characters."""
    unread = list(map(numbers.rounded_codes, texts))
    kept = [each.rewritten(rounded, "") for each, rounded in zip(texts, unread, strict=True)]
    if numeric and not any(numbers.has_codes(each) or numbers.not_numbers(each).any() for each in kept):
        return Typed.of(numbers.as_numbers(kept), kept, unread)
    kept = kept if numeric else list(map(numbers.bare_codes, kept))
    typed = _one_spelling(list(map(numbers.with_zeros_restored, kept, kept[::-1], strict=True)))
    return replace(typed, converted=numeric).lacking(unread, kept)


def _one_spelling(texts: list[Texts]) -> Typed:
    """Leave a clean column as it is. If any value is written in two cases, give all the commonest case.

    Mending only those values would leave SMYTH and Smith far apart for a linker that minds case.
    """
    values = pa.concat_arrays([each.values for each in texts])
    joined = pc.dictionary_encode(pa.concat_arrays([each.keys for each in texts]))
    positions = joined.indices.to_numpy()
    spellings = values.take(first_rows(positions, len(joined.dictionary)))
    if not spellings.take(positions).equals(values):
        counts = np.concatenate([each.counts for each in texts])
        cases = (pc.utf8_title, pc.utf8_upper, pc.utf8_lower)
        spellings = max(cases, key=lambda case: counts[as_mask(pc.equal(case(values), values))].sum())(spellings)
    return Typed(pc.if_else(pc.equal(spellings, ""), None, spellings), _record_codes(positions, texts))


def _record_codes(positions: Ints, columns: Sequence[Texts]) -> list[Ints]:
    parts = np.split(positions, np.cumsum([len(texts.values) for texts in columns[:-1]], dtype=np.int64))
    return [part[texts.codes] for part, texts in zip(parts, columns, strict=True)]
