"""Dates, however they were written. Day and month are never guessed.

pandas and Arrow cannot parse these: they drop partial and impossible dates, which are still evidence.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fdrbench.core.arrays import Array, Bools
from fdrbench.core.dates import MISTYPED, NO_DAY, NO_MONTH, seconds
from fdrbench.inputs.reading import EPOCHS
from fdrbench.inputs.texts import FEW, MOST_UNREADABLE, NOT_AVAILABLE, Texts

# With day and month in each other's place, 60% of dates are impossible.
_MOST_IMPOSSIBLE = 0.25
_MONTHS = pa.array(["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"])
_DAY, _MONTH, _YEAR = r"(?P<d>\d\d?)", r"(?P<m>\d\d?)", r"(?P<y>[12]\d{3}|9999)"
_NAMED, _GAP = f"(?P<name>{'|'.join(_MONTHS.to_pylist())})[a-z]*", r"[-/., ]+"
_CLEAR = (
    f"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}",
    f"{_DAY}(?:{_GAP})?{_NAMED}(?:{_GAP})?{_YEAR}",
    f"{_NAMED}{_GAP}{_DAY}{_GAP}{_YEAR}",
)
_PARTIAL = (_YEAR, f"{_YEAR}{_GAP}{_MONTH}", f"{_MONTH}{_GAP}{_YEAR}", f"{_NAMED}{_GAP}{_YEAR}")
_EITHER_WAY = f"{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}"
_YEAR_FIRST = rf"{_YEAR}(?P<m>\d\d)(?P<d>\d\d)(?:\.0+)?"
_YEAR_LAST = r"(?P<d>\d\d?)(?P<m>\d\d)(?P<y>(?:19|20)\d\d)(?:\.0+)?"
_UNKNOWN_PART = r"\b(?:99|xx|uu|uk|unk?)\b|\?\?"
_TIME, _MIDNIGHT = r"(?:[ t:]\d\d?:\d\d.*)?", r"(?:[ t:]00?:00[:.0]*z?)?"
_DAY_NUMBER = r"-?\d{1,5}(\.\d+)?"
_NO_DATE = np.datetime64("NaT", "s")
_CAUSES = {
    rf"\d\d?[-/. ]?(\d\d?[-/. ]|[a-z]+[-/. ]?)\d\d{_TIME}": (
        "with two digits for the year",
        "export the dates with four, since the century cannot be guessed",
    ),
    _DAY_NUMBER: (
        "that are numbers and not dates",
        "if they count days, name the program that made them: --date-format excel, stata, sas or r",
    ),
    ".*": (
        "that cannot be read as dates",
        "write dates as 1980-01-31, check any --date-format, and name codes for missing dates with --missing",
    ),
}


def looks_like_dates(texts: Texts, packed: bool = False) -> bool:
    """Whether a column plainly holds dates. Eight digits may be a code, so they count only if `packed`."""
    sample = _known(texts.sample)
    shapes = (*_CLEAR, _EITHER_WAY, *[r"(19|20)\d\d[01]\d[0-3]\d"] * packed)
    return sample.share(np.any([sample.matching(shape + _MIDNIGHT) for shape in shapes], axis=0)) >= 1 - FEW


def as_dates(texts: Texts, date_format: str | None, missing: Sequence[str]) -> tuple[Array, Bools]:
    """Each text's date, and which texts are no dates."""
    texts = _known(texts)
    dates = _read(texts, date_format)
    unreadable, impossible = np.isnat(dates) & (texts.counts > 0), seconds(dates) >= MISTYPED
    if texts.share(unreadable) > MOST_UNREADABLE or texts.share(impossible) > _MOST_IMPOSSIBLE:
        for shape, (problem, fix) in _CAUSES.items():
            if texts.share(chosen := (unreadable | impossible) & texts.matching(shape)) > _MOST_IMPOSSIBLE:
                texts.refuse(chosen, problem, fix)
    if missing:
        dates[np.isin(dates, _read(Texts.of(pd.Series(missing)), date_format or "dmy"))] = _NO_DATE
    return dates, unreadable


def _known(texts: Texts) -> Texts:
    """Without the ways of writing no date, such as NA and 0000-00-00."""
    texts = texts.rewritten(texts.counts > 0, pc.replace_substring_regex(texts.keys, _UNKNOWN_PART, "00"))
    return texts.rewritten(texts.matching(f"{NOT_AVAILABLE}|[-0/. :]+|0000{_GAP}.*|.*{_GAP}0000"), "")


def _read(texts: Texts, date_format: str | None) -> Array:
    # Eight digits such as 20121984 fit both packed shapes, so the column decides.
    year_last = texts.share(texts.matching(_YEAR_LAST)) > 0.5
    clear = _calendar(*_parts(texts, [*_CLEAR, *_PARTIAL, *[_YEAR_FIRST] * (not year_last)]))
    year, month, day = _parts(texts, [_EITHER_WAY, *[_YEAR_LAST] * year_last])
    unclear = (np.minimum(day, month) > 0) & (np.maximum(day, month) <= 12) & (day != month)
    converted = pd.DatetimeIndex(clear[(seconds(clear) == 0) & (texts.counts > 0)])
    if year.any() and not unclear.any() and (converted.day <= 12).all() and sum(converted.day != converted.month) > 1:
        fix = "Excel does that when it swaps day and month, so import the original file again, with this column as text"
        texts.refuse(~np.isnat(clear), "stored as dates, all with days up to 12, among others that are text", fix)
    if date_format in ("dmy", "mdy"):
        month_first = np.full(len(day), date_format == "mdy")
    else:
        month_first = _month_first(texts, day > 12, month > 12, unclear) if unclear.any() else month > 12
    dates = np.where(year > 0, _calendar(year, *np.where(month_first, [day, month], [month, day])), clear)
    if date_format not in EPOCHS:
        return dates
    days = pc.if_else(texts.matching(_DAY_NUMBER), texts.keys, "nan").cast(pa.float64()).to_numpy()
    return np.where(np.isnan(days), dates, np.datetime64(EPOCHS[date_format]) + np.floor(days).astype("timedelta64[D]"))


def _month_first(texts: Texts, first_is_day: Bools, second_is_day: Bools, unclear: Bools) -> Bools:
    """The order that days above 12 prove. A few of them prove nothing, since they may be slips."""
    for_day, for_month = texts.share(first_is_day & ~second_is_day), texts.share(second_is_day & ~first_is_day)
    if max(for_day, for_month) < max(10 * min(for_day, for_month), texts.share(unclear) / 10):
        fix = "which comes first? Answer with --date-format dmy or --date-format mdy"
        texts.refuse(unclear, "whose day and month could be either way round", fix)
    return np.full(len(unclear), for_month > for_day)


def _parts(texts: Texts, shapes: Sequence[str]) -> Array:
    """The year, month and day of each text that has one of the shapes, and otherwise 0."""
    parts = np.zeros((3, len(texts.keys)), np.int64)
    for shape in shapes:
        found = pc.extract_regex(texts.keys, f"^{shape}{_TIME}$")
        rows, found = np.flatnonzero(found.is_valid()), found.drop_null()
        for name in found.type.names:
            part = pc.add(pc.index_in(found.field(name), _MONTHS), 1) if name == "name" else found.field(name)
            parts["ymd".find(name) if name != "name" else 1, rows] = part.cast(pa.int64())
    return parts


def _calendar(year: Array, month: Array, day: Array) -> Array:
    """A month or a day of 0 is unknown. `core/dates.py` says how such dates, and impossible ones, are held."""
    years, day = (year - 1970).astype("datetime64[Y]"), day * (month > 0)
    months = years + (np.maximum(month, 1) - 1).astype("timedelta64[M]")
    dates = months.astype("datetime64[D]") + (np.maximum(day, 1) - 1).astype("timedelta64[D]")
    dates = dates + np.select([month == 0, day == 0], [NO_MONTH, NO_DAY]).astype("timedelta64[s]")
    mistyped = years + (MISTYPED + 100 * month + day).astype("timedelta64[s]")
    return np.select([year == 0, (month > 12) | (dates.astype("datetime64[M]") != months)], [_NO_DATE, mistyped], dates)
