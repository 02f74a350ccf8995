"""Numbers and numeric codes, however they were written."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fdrbench.core.arrays import Array, Bools
from fdrbench.inputs.texts import FEW, Texts, as_mask

_NUMBER = r"[-+]?((\d+|[1-9]\d{{0,2}}([{group} ']\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d\d?|e-\d{{3}})?"
_WITH_POINT, _WITH_COMMA = _NUMBER.format(mark=".", group=","), _NUMBER.format(mark=",", group=".")
_PLAIN = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d\d?|e-\d{3})?"
_NAME_THE_MARK = 'name the decimal mark with --decimal "," or --decimal "."'


def looks_numeric(texts: Texts) -> bool:
    """Whether a column is mostly numbers, so that NA in it is no name."""
    known = texts.sample.known
    return known.share(known.matching(f"{_WITH_POINT}|{_WITH_COMMA}")) >= 0.8


def plain_numbers(texts: Texts, decimal: str | None, other: Texts, missing: Sequence[str]) -> Texts:
    """Each number with a decimal point if it needs one, and nothing between its thousands.

    A few values such as 1,234, which the column does not settle, stay as they are. `other` is the other file's column.
    """
    if missing:
        codes = plain_numbers(Texts.of(pd.Series(missing, dtype=object)), ".", other, ()).values.to_pylist()[:-1]
        return plain_numbers(texts, decimal, other, ()).without(codes)
    if _digits(texts)[texts.counts > 0].all():
        return texts
    point, comma = texts.matching(_WITH_POINT), texts.matching(_WITH_COMMA) & texts.written
    marks = {mark for mark, only in ((".", point & ~comma & texts.written), (",", comma & ~point)) if only.any()}
    decimal, unclear = decimal or (marks.pop() if len(marks) == 1 else None), np.zeros(len(point), bool)
    if decimal is None:
        # 1.234 is a decimal, unless the column has both marks or the other file has whole thousands.
        doubted = bool(marks) or other.matching(r"-?[1-9]\d{3,}(\.0+)?").any()
        for mark, name in {",": "comma", ".": "point" * int(doubted)}.items():
            chosen = point & comma & as_mask(pc.match_substring(texts.keys, mark)) & bool(name)
            if texts.share(chosen) > FEW:
                texts.refuse(chosen, f"whose {name} could mark decimals or thousands, as in 1{mark}234", _NAME_THE_MARK)
            unclear |= chosen & (mark == ",")
    swapped = pc.replace_substring(pc.replace_substring(texts.keys, ".", ""), ",", ".")
    plain = pc.replace_substring_regex(
        pc.if_else(comma & (~point | (decimal == ",")), swapped, texts.keys), "[, ']", ""
    )
    return texts.rewritten((point | comma) & ~unclear, pc.replace_substring_regex(plain, r"(\d)\.0*$", r"\1")).known


def not_numbers(texts: Texts) -> Bools:
    """Which of the texts in use are not numbers, after `plain_numbers`."""
    other = (texts.counts > 0) & ~_digits(texts)
    return other & ~texts.matching(_PLAIN) if other.any() else other


def as_numbers(columns: Sequence[Texts]) -> list[Array]:
    """Each text's number, or NaN: int64 if every record of both files has a whole one, and otherwise float64."""
    numbers = (pc.if_else((texts.counts > 0) & ~not_numbers(texts), texts.values, "nan") for texts in columns)
    floats = [values.cast(pa.float64()).to_numpy() for values in numbers]
    used = np.concatenate([values[texts.codes] for values, texts in zip(floats, columns, strict=True)])
    whole = ((used == np.round(used)) & (np.abs(used) < 2**53)).all()
    # Adding 0 turns -0.0 into 0.0.
    return [np.nan_to_num(values).astype(np.int64) if whole else values + 0 for values in floats]


def has_codes(texts: Texts) -> bool:
    """Whether a number would lose something: leading zeros, or digits past a float's precision."""
    return bool(texts.matching(r"0\d+|[-+]?\d{16,}").any())


def has_decimal_codes(texts: Texts) -> bool:
    """Whether the column has both 250.1 and 250.10, as diagnoses do. A quantity is written in one way."""
    padded = texts.keys.filter(texts.matching(r"\d+\.\d*[1-9]0+"))
    return bool(as_mask(pc.is_in(pc.ascii_rtrim(padded, "0"), texts.keys)).any())


def bare_codes(texts: Texts) -> Texts:
    """Identifiers and postcodes in capitals, without what groups them or the ".0" of a column with gaps."""
    known = texts.known
    return replace(known, values=pc.replace_substring_regex(pc.utf8_upper(known.values), r"^(\d+)\.0$|[-./ ]", r"\1"))


def with_zeros_restored(texts: Texts, other: Texts) -> Texts:
    """Pad codes that a numeric type has stripped, where the other file writes them all to one width."""
    widths = pc.unique(pc.binary_length(pc.filter(other.values, _digits(other))))
    if len(widths) != 1 or not _padded(other).any() or _padded(texts).any():
        return texts
    padded = texts.rewritten(_digits(texts), pc.ascii_lpad(texts.values, widths[0].as_py(), "0"))
    return padded if (_padded(padded) & as_mask(pc.is_in(padded.values, other.values))).any() else texts


def rounded_codes(texts: Texts) -> Bools:
    """Long codes that a spreadsheet or a float has rounded, which would make different codes equal."""
    rounded = texts.matching(r"\d(\.\d+)?e\+(1[1-9]|2\d)")
    if texts.share(rounded) > FEW:
        fix = "export the column again from its source, as text"
        texts.refuse(rounded, "whose last digits were rounded away, as in 1.23457E+17", fix)
    return rounded


def _digits(texts: Texts) -> Bools:
    return as_mask(pc.ascii_is_decimal(texts.values))


def _padded(texts: Texts) -> Bools:
    return _digits(texts) & as_mask(pc.and_(pc.starts_with(texts.values, "0"), pc.not_equal(texts.values, "0")))
