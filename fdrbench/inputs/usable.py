"""Stop on fields that cannot link anything."""

from collections.abc import Sequence

import pandas as pd

from fdrbench.core.dates import is_partial
from fdrbench.core.fields import Field
from fdrbench.core.files import LABELS
from fdrbench.core.measures import Measures


def unusable(field: Field, columns: Sequence[pd.Series], measures: Sequence[Measures]) -> str | None:
    """Why a field cannot be linked on, if it cannot."""
    for label, side in zip(LABELS, measures, strict=True):
        if side.present == 0:
            return f"Field {field.name!r} is missing in every record of {label}; leave it out."
    shared = max(side.shared for side in measures)
    if _coded_differently(field, columns, measures, shared):
        meet = "never meet" if shared == 0 else f"meet in only {shared:.0%} of records"
        return (
            f"The values of field {field.name!r} {meet} across the files, as when one has M/F and the other 1/2; "
            "recode one file to match the other, as in --recode sex:M=1,F=2, or leave the field out."
        )
    return None


def _coded_differently(field: Field, columns: Sequence[pd.Series], measures: Sequence[Measures], shared: float) -> bool:
    fewest, distinct = min(side.present for side in measures), sorted(side.distinct for side in measures)
    # With 0/1 against 1/2, half of the values meet, and each meeting is a mistake.
    if shared >= (0.75 if fewest >= 100 and distinct[1] <= 3 else 0.05):
        return False
    if shared == 0 and sorted(_shares(columns, r"\d+")) == [0, 1]:
        return True
    # Names, and values that seldom repeat, may fail to meet by chance or because the people differ.
    loose = field.kind in ("name", "text", "coordinates", "measurement") or any(
        is_partial(column).any() for column in columns
    )
    names = loose or (distinct[0] > 50 and min(_shares(columns, r".*[A-Za-z]{3}.*")) > 0.5)
    return not names and fewest >= 4 and min(side.repeated for side in measures) >= 0.9


def _shares(columns: Sequence[pd.Series], pattern: str) -> list[float]:
    return [column.dropna().head(1000).astype(str).str.fullmatch(pattern).mean() for column in columns]
