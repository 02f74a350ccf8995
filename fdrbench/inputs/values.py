"""Give one field one type and one spelling per value in both files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fdrbench.arrays import Array, Bools, Ints, first_rows
from fdrbench.fields import Kind
from fdrbench.inputs import numbers
from fdrbench.inputs.columns import column_key
from fdrbench.inputs.coordinates import as_places
from fdrbench.inputs.dates import as_dates, is_partial, looks_like_dates
from fdrbench.inputs.formats import VALUE_LABELS
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.texts import Texts, as_mask


@dataclass(frozen=True)
class Typed:
    """One field of both files: its distinct values, and each record's position among them."""

    #: Of type int64, float64, timestamp[s] or text. Missing is null.
    values: pa.Array
    codes: list[Ints]
    #: In each file, the records whose values were no dates or no places, and so count as missing.
    unreadable: Sequence[Ints] = (np.empty(0, np.int64),) * 2
    #: Whether the values were read as numbers, codes or dates, and none of them lost anything by that.
    converted: bool = False

    @classmethod
    def of(cls, values: Sequence[Array], columns: Sequence[Texts]) -> "Typed":
        """From the value of each text of each column."""
        joined = pc.dictionary_encode(pa.array(np.concatenate(values), from_pandas=True), null_encoding="encode")
        return cls(joined.dictionary, _record_codes(joined.indices.to_numpy(), columns), converted=True)

    @classmethod
    def of_readable(cls, read: Sequence[tuple[Array, Bools]], columns: Sequence[Texts]) -> "Typed":
        """From each column's values, and which of its texts could not be read."""
        unreadable = [np.flatnonzero(unread[texts.codes]) for (_, unread), texts in zip(read, columns, strict=True)]
        return replace(cls.of([values for values, _ in read], columns), unreadable=unreadable, converted=False)

    def columns(self) -> list[pd.Series]:
        """The files' columns, of one dtype: int64, float64, datetime64[s], or text with None."""
        values = self.values.to_numpy(zero_copy_only=False)
        return [pd.Series(values[codes], dtype=values.dtype) for codes in self.codes]

    def present_codes(self) -> list[Ints]:
        """The codes, with -1 for missing."""
        missing = as_mask(self.values.is_null())
        return [np.where(missing[codes], -1, codes) for codes in self.codes]


def harmonise(kind: Kind, columns: Mapping[str, pd.Series], reading: Reading) -> Typed:
    """Type one field, given its column of each file by the file's label. One file will do."""
    missing = missing_codes(reading, list(columns.values()))
    stored = [Texts.of(column, label).tidied().without(missing) for label, column in columns.items()]
    texts = [each.without(missing) for each in _with_labels(kind, stored, list(columns.values()))]
    options = list(zip(texts, reading.per_file(), strict=False))
    if kind == "date" or (kind in ("exact", "measurement") and any(map(looks_like_dates, texts))):
        dates = Typed.of_readable([as_dates(each, own.date_format, missing) for each, own in options], texts)
        return replace(
            dates, converted=not (any(map(len, dates.unreadable)) or is_partial(dates.values.to_pandas()).any())
        )
    if kind == "coordinates":
        return Typed.of_readable(list(map(as_places, texts)), texts)
    if kind in ("identifier", "postcode"):
        return _codes(texts)
    quantity = kind in ("number", "measurement")
    if quantity or (kind == "exact" and any(map(numbers.looks_numeric, texts))):
        if kind == "exact" and all(map(numbers.has_decimal_codes, texts)):
            return _one_spelling([each.known for each in texts])
        for (each, own), other in zip(options, texts[::-1], strict=True):
            if own.decimal is None:
                numbers.check_points(each, other)
        codes = numbers.plain_numbers(Texts.of(pd.Series(missing, dtype=object)), ".").values.to_pylist()
        plain = [numbers.plain_numbers(each, own.decimal).without(codes[:-1]) for each, own in options]
        return _quantities(plain) if quantity else _numeric_codes(plain)
    return _one_spelling(texts)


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


def _quantities(texts: list[Texts]) -> Typed:
    for each in texts:
        if (other := numbers.not_numbers(each)).any():
            fix = "name codes for missing values with --missing, or drop ':number' to compare the field exactly"
            each.refuse(other, "that cannot be read as numbers", fix)
    return Typed.of(numbers.as_numbers(texts), texts)


def _numeric_codes(texts: list[Texts]) -> Typed:
    for each in texts:
        numbers.check_digits(each)
    if not any(numbers.has_codes(each) or numbers.not_numbers(each).any() for each in texts):
        return Typed.of(numbers.as_numbers(texts), texts)
    return replace(_one_spelling(list(map(numbers.with_zeros_restored, texts, texts[::-1]))), converted=True)


def _codes(texts: list[Texts]) -> Typed:
    """Identifiers and postcodes, in capitals and without the spaces, dashes, dots and slashes that group them."""
    for each in texts:
        numbers.check_digits(each)
    # A column of whole numbers with gaps is often saved with ".0".
    known = [each.known for each in texts]
    whole = [each.rewritten(each.matching(r"\d+\.0"), pc.utf8_slice_codeunits(each.values, 0, -2)) for each in known]
    bare = [
        replace(each, values=pc.replace_substring_regex(pc.utf8_upper(each.values), "[-./ ]", "")) for each in whole
    ]
    return _one_spelling(list(map(numbers.with_zeros_restored, bare, bare[::-1])))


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
