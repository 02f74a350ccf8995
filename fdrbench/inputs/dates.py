"""Dates, however they were written. Day and month are never guessed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fdrbench.arrays import Array, Bools
from fdrbench.fields import NO_DAY, NO_MONTH
from fdrbench.inputs.texts import NOT_AVAILABLE, Texts, as_mask

#: Slips of the keyboard, such as 31 February, count as missing up to this share of a file's values.
MOST_UNREADABLE = 0.05
# Dates such as 1861-88-12 keep their year up to this share. With day and month in each other's place, it would be 60%.
_MOST_IMPOSSIBLE = 0.25

_DAY, _MONTH, _YEAR = r"(?P<d>[0-3]?\d)", r"(?P<m>[0-3]?\d)", r"(?P<y>[12]\d{3}|9999)"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED, _GAP = f"(?P<m>{'|'.join(_MONTHS)})[a-z]*", r"[-/., ]+"
_CLEAR = (
    f"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}",
    f"{_DAY}(?:{_GAP})?{_NAMED}(?:{_GAP})?{_YEAR}",
    f"{_NAMED}{_GAP}{_DAY}{_GAP}{_YEAR}",
)
_PARTIAL = (_YEAR, f"{_YEAR}{_GAP}{_MONTH}", f"{_MONTH}{_GAP}{_YEAR}", f"{_NAMED}{_GAP}{_YEAR}")
_UNKNOWN_PART = r"\b(?:99|xx|uu|uk|unk?)\b|\?\?"
_ANY_DIGITS = rf"{_YEAR}-(?P<m>\d\d)-(?P<d>\d\d)"
_EITHER_WAY = f"{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}"
_PACKED_YEAR_FIRST = rf"{_YEAR}(?P<m>\d\d)(?P<d>\d\d)(?:\.0+)?"
_PACKED_YEAR_LAST = r"(?P<d>\d\d?)(?P<m>\d\d)(?P<y>(?:19|20)\d\d)(?:\.0+)?"
_TIME, _MIDNIGHT = r"(?:[ t:]\d\d?:\d\d.*)?", r"(?:[ t:]00?:00[:.0]*z?)?"
_DAY_NUMBER = r"\d{1,5}(\.\d+)?"
_EXCEL_EPOCH = np.datetime64("1899-12-30")
_NO_DATE = np.datetime64("NaT", "s")


def looks_like_dates(texts: Texts, packed: bool = False) -> bool:
    """Whether a column plainly holds dates. Eight digits may be a code, so they count only if `packed`."""
    sample = _known(texts.sample)
    shapes = (*_CLEAR, _EITHER_WAY, *[r"(19|20)\d\d[01]\d[0-3]\d"] * packed)
    shaped = np.any([sample.matching(shape + _MIDNIGHT) for shape in shapes], axis=0)
    return sample.share(shaped) >= 1 - MOST_UNREADABLE


def as_dates(texts: Texts, date_format: str | None, missing: Sequence[str]) -> tuple[Array, Bools]:
    """Each text's date, and which texts are no dates."""
    texts = _known(texts)
    dates = _read(texts, date_format)
    unreadable = np.isnat(dates) & (texts.counts > 0)
    if texts.share(unreadable) > MOST_UNREADABLE:
        _refuse(texts, unreadable)
    if missing:
        dates[np.isin(dates, _read(Texts.of(pd.Series(missing)), date_format or "dmy"))] = _NO_DATE
    return dates.astype("datetime64[s]"), unreadable


def is_partial(values: pd.Series) -> Bools:
    """Which of a typed field's values are dates without a day."""
    return (values.dt.second > 0).to_numpy() if values.dtype.kind == "M" else np.zeros(len(values), bool)


def _known(texts: Texts) -> Texts:
    """Without the ways of writing no date, such as NA and 0000-00-00."""
    unknown = as_mask(pc.match_substring_regex(texts.keys, _UNKNOWN_PART))
    if unknown.any():
        texts = texts.rewritten(unknown, pc.replace_substring_regex(texts.keys, _UNKNOWN_PART, "00"))
    return texts.rewritten(texts.matching(f"{NOT_AVAILABLE}|[-0/. :]+|0000{_GAP}.*|.*{_GAP}0000"), "")


def _read(texts: Texts, date_format: str | None) -> Array:
    year_last = texts.share(texts.matching(_PACKED_YEAR_LAST)) > 0.5
    dates = _calendar(*_parts(texts, [*_CLEAR, _PACKED_YEAR_FIRST]))
    year, month, day = _parts(texts, [_EITHER_WAY, *[_PACKED_YEAR_LAST] * year_last])
    readings = {"dmy": _calendar(year, month, day), "mdy": _calendar(year, day, month)}
    if date_format == "excel":
        numbers = pc.if_else(texts.matching(_DAY_NUMBER), texts.keys, "nan").cast(pa.float64()).to_numpy()
        dates = _either(dates, _EXCEL_EPOCH + np.floor(numbers).astype("timedelta64[D]"))
    dates = _either(dates, readings[date_format] if date_format in readings else _evident(texts, *readings.values()))
    return _either(dates, _partial(texts.rewritten(~np.isnat(dates), "")))


def _partial(texts: Texts) -> Array:
    """The dates of texts that give only a year or a month, or whose other parts are impossible."""
    year, month, day = _parts(texts, _PARTIAL)
    if texts.counts[texts.matching(_ANY_DIGITS)].sum() <= _MOST_IMPOSSIBLE * len(texts.codes):
        year, month, _ = np.array([year, month, day]) + _parts(texts, [_ANY_DIGITS])
    return _calendar(year, month * (month <= 12), day)


def _evident(texts: Texts, day_first: Array, month_first: Array) -> Array:
    """The reading that days above 12 prove. A few of them prove nothing, since they may be slips."""
    fits_day, fits_month = ~np.isnat(day_first), ~np.isnat(month_first)
    unclear = fits_day & fits_month & (day_first != month_first)
    if not unclear.any():
        return _either(day_first, month_first)
    for_day, for_month = texts.share(fits_day & ~fits_month), texts.share(fits_month & ~fits_day)
    if max(for_day, for_month) < max(20 * min(for_day, for_month), texts.share(unclear) / 10):
        fix = "which comes first? Answer with --date-format dmy or --date-format mdy"
        texts.refuse(unclear, "whose day and month could be either way round", fix)
    return day_first if for_day > for_month else month_first


def _parts(texts: Texts, shapes: Sequence[str]) -> Array:
    """The year, month and day of each text that has one of the shapes, and otherwise 0."""
    parts = np.zeros((3, len(texts.keys)), np.int64)
    for shape in shapes:
        found = pc.extract_regex(texts.keys, f"^{shape}{_TIME}$")
        rows, found = np.flatnonzero(found.is_valid()), found.drop_null()
        for name in found.type.names:
            named = name == "m" and _NAMED in shape
            part = found.field(name)
            number = pc.add(pc.index_in(part, pa.array(_MONTHS)), 1) if named else part.cast(pa.int64())
            parts["ymd".index(name), rows] = number
    return parts


def _calendar(year: Array, month: Array, day: Array) -> Array:
    """A month or a day of 0 is unknown."""
    months = ((year - 1970) * 12 + np.maximum(month, 1) - 1).astype("datetime64[M]")
    dates = months.astype("datetime64[D]") + (np.maximum(day, 1) - 1) * (month > 0)
    lacking = np.select([month == 0, day == 0], [NO_MONTH, NO_DAY]).astype("timedelta64[s]")
    return np.where((year > 0) & (month <= 12) & (dates.astype("datetime64[M]") == months), dates + lacking, _NO_DATE)


def _either(first: Array, second: Array) -> Array:
    return np.where(np.isnat(first), second, first)


def _refuse(texts: Texts, unreadable: Bools) -> None:
    causes = {
        rf"\d\d?[-/. ]?(\d\d?[-/. ]|[a-z]+[-/. ]?)\d\d{_TIME}": (
            "with two digits for the year",
            "export the dates with four, since the century cannot be guessed",
        ),
        _DAY_NUMBER: (
            "that are numbers and not dates",
            "use --date-format excel if they are Excel's day numbers",
        ),
    }
    for shape, (problem, fix) in causes.items():
        if texts.share(chosen := unreadable & texts.matching(shape)) > texts.share(unreadable) / 2:
            texts.refuse(chosen, problem, fix)
    fix = "write dates as 1980-01-31, check any --date-format, and name codes for missing dates with --missing"
    texts.refuse(unreadable, "that cannot be read as dates", fix)
