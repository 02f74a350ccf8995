"""Prepare one file as the Mexican method does: Spanish names, and a birth year from an age."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.fields import FieldsLike, Kind, parse_fields
from fdrbench.core.glossary import documented
from fdrbench.inputs.columns import column_key, find_column
from fdrbench.inputs.read import Source, read_table
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.values import harmonise
from fdrbench.matching.vocabulary import Vocabulary, has_full_name
from fdrbench.names.spanish import clean_spanish
from fdrbench.results.output import Contents, Output

_LABEL = "The file"
_REASON = "unusable"
_AGES, _YEARS = (0, 120), (1800, 2200)


@dataclass(frozen=True, repr=False, eq=False)
class Cleaned(Output):
    """Every record of the file in its place. Column `unusable` says why the paper would leave one out.

    Attributes
    ----------
    records : DataFrame
        The file, cleaned.
    unusable : dict
        How many records are unusable for each reason. A record counts under its first.

    Examples
    --------
    >>> clean(pd.DataFrame({"name": ["Ana", "XX"]}), "name").unusable
    {'without a name': 1}
    """

    kind = "cleaned records"

    records: pd.DataFrame
    unusable: dict[str, int]

    def _contents(self) -> Contents:
        # A workbook's column may mix numbers with text, which a typed table cannot hold.
        texts = {name: "string" for name, dtype in self.records.dtypes.items() if dtype.kind == "O"}
        return {"records": len(self.records), "unusable": self.unusable}, {"records.csv": self.records.astype(texts)}

    def __repr__(self) -> str:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.unusable.items())
        return f"{sum(self.unusable.values()):,} of {len(self.records):,} records are unusable: {reasons}."


@documented
def clean(
    file: Source,
    names: FieldsLike,
    *,
    birth_year: str | None = None,
    age: str | None = None,
    event: str | None = None,
    reading: Reading | None = None,
) -> Cleaned:
    """Clean the columns `names`, and count the records that are left unusable. None is dropped.

    Given `age` in years and the `event`'s year or date, missing values of the column `birth_year` become the
    event's year less the age. The column is added if the file lacks it.

    Parameters
    ----------
    file : DataFrame or path
        The file. It is not changed.
    names : list of str
        Its columns of names.
    birth_year : str, optional
        The column of birth years, to check or to fill in.
    age : str, optional
        The column of ages in years.
    event : str, optional
        The column of years or dates at which the ages were taken.

    Returns
    -------
    Cleaned
        Every record, with the reason why [1]_ would leave it out.

    References
    ----------
    {quezada}

    Examples
    --------
    >>> file = pd.DataFrame({"name": ["Ma. Gpe. Hdez.", "XX"], "age": [64, 30], "year": 2014})
    >>> clean(file, "name", age="age", event="year").records[["name", "birth_year", "unusable"]].iloc[0].tolist()
    ['MARIA GUADALUPE ERNANDES', np.int64(1950), '']
    """
    if (age is None) != (event is None):
        raise InputError("A birth year from an age needs the event's year too; name both columns, or neither.")
    reading = reading or Reading()
    table = read_table(file, _LABEL, reading).reset_index(drop=True)
    if table.columns.has_duplicates or _REASON in table:
        raise InputError(f"{_LABEL} has two columns of one name, or a column {_REASON!r}; rename them first.")
    parts = []
    for field in parse_fields(names):
        column = _typed(table, field.name, "name", reading)
        vocabulary = Vocabulary(column, "name", clean_spanish)
        parts.append(vocabulary.indexed_codes)
        table[column.name] = pd.Series(vocabulary.texts[parts[-1]]).where(parts[-1] > 0)
    reasons = {"without a name": ~has_full_name(np.column_stack(parts))}
    if birth_year or age:
        name = birth_year or "birth_year"
        born = pd.Series(np.nan, table.index, name=name)
        if not age or column_key(name) in map(column_key, table):
            born = _years(table, name, reading)
        if age and event:
            ages = np.floor(_typed(table, age, "number", reading))
            born = born.fillna(_years(table, event, reading) - ages.where(ages.between(*_AGES)))
            reasons["under one year old"] = (ages == 0).to_numpy()
        table[born.name] = born.astype("Int64")
        reasons["without a birth year"] = born.isna().to_numpy()
    table[_REASON] = np.select(list(reasons.values()), list(reasons), "")
    return Cleaned(table, {reason: int((table[_REASON] == reason).sum()) for reason in reasons})


def _typed(table: pd.DataFrame, name: str, kind: Kind, reading: Reading) -> pd.Series:
    column = find_column(table, name, _LABEL)
    return harmonise(kind, {_LABEL: column}, reading).columns()[0].rename(column.name)


def _years(table: pd.DataFrame, name: str, reading: Reading) -> pd.Series:
    """The years in a column of years or dates. Codes such as 9999 are missing."""
    values = _typed(table, name, "exact", reading)
    years = values.dt.year if values.dtype.kind == "M" else _typed(table, name, "number", reading)
    plausible = years.between(*_YEARS)
    if plausible.sum() < years.count() / 2:
        raise InputError(f"Column {name!r} does not hold years; give four-digit years, or dates.")
    return np.floor(years.where(plausible))
