"""Suggest linking fields from the columns that the two files share."""

import re

import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.fields import Field, Kind
from fdrbench.inputs.columns import Tables, column_key, find_columns
from fdrbench.inputs.dates import looks_like_dates
from fdrbench.inputs.load import type_files
from fdrbench.inputs.numbers import has_codes, looks_numeric
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.texts import Texts

_NAME_HEADING = re.compile("name|naam|nom|apellido")
_NUMBER_HEADING = re.compile(r"(^|[\W_])(age|year|yob|weight|height)($|[\W_])")
_ID_HEADING = re.compile(r"(^|[\W_])id($|[\W_])")
_POSTCODE_HEADING = re.compile(r"post(al)?[\W_]?code|(^|[\W_])(zip|pc)($|[\W_]|code)")
_IDENTIFIER_HEADING = re.compile(r"(^|[\W_])(nhs|ssn|nino|curp|bsn|cpr|soc[\W_]sec)")
_MOST_CATEGORIES = 100


def suggest_fields(tables: Tables, reading: Reading, skip: set[str]) -> tuple[tuple[Field, ...], dict[str, str]]:
    """Fields for the shared columns whose keys are not in `skip`, and why each of the others is left out."""
    a, b = tables.values()
    in_b = set(map(column_key, b.columns)) - skip - {""}
    fields, left_out = [], {}
    for name in dict.fromkeys(str(name).strip() for name in a.columns if column_key(name) in in_b):
        try:
            fields.append(_suggest(name, tables, reading))
        except InputError as error:
            left_out[name] = str(error)
    if not fields:
        advice = "The files share no column that can be linked on; pair their columns as in --fields surname=apellido."
        raise InputError("\n".join([advice, *dict.fromkeys(left_out.values())]))
    return tuple(fields), left_out


def _suggest(name: str, tables: Tables, reading: Reading) -> Field:
    if "," in name:
        raise InputError(f"Column {name!r} has a comma in its name, which --fields would split; rename it.")
    field = Field(name, _kind(name, find_columns(tables, name)))
    files, _ = type_files(tables, [field], None, reading.for_column(name))
    measures = files.measures[name]
    if max(side.distinct for side in measures) == 1:
        raise InputError(f"Column {name!r} has one value, so it tells no records apart.")
    # In a few records, any column may happen not to repeat.
    most_repeated = 0.5 if _ID_HEADING.search(column_key(name)) else 0.1 if len(files.small) >= 100 else 0
    if field.kind == "exact" and min(side.repeated for side in measures) < most_repeated:
        raise InputError(f"Column {name!r} looks like an id; it may serve for --truth or --ids.")
    return field


def _kind(name: str, columns: dict[str, pd.Series]) -> Kind:
    texts = [Texts.of(column, label).sample.tidied() for label, column in columns.items()]
    if _POSTCODE_HEADING.search(column_key(name)):
        return "postcode"
    if _IDENTIFIER_HEADING.search(column_key(name)):
        return "identifier"
    if any(looks_like_dates(each, packed=True) for each in texts):
        return "date"
    if all(map(looks_numeric, texts)):
        fractions = any(each.share(each.matching(r"-?\d*[.,]\d*[1-9]")) > 0.5 for each in texts)
        quantity = fractions or _NUMBER_HEADING.search(column_key(name))
        return "number" if quantity and not any(map(has_codes, texts)) else "exact"
    if (
        all(each.share(each.matching(r"(\S+ ){4}.*")) > 0.5 for each in texts)
        and len(texts[0].values) > _MOST_CATEGORIES
    ):
        return "text"
    words = all(each.share(each.matching(r"[\pL\pM .'-]+")) > 0.9 for each in texts)
    many = max(len(each.values) for each in texts) > _MOST_CATEGORIES
    return "name" if words and (many or _NAME_HEADING.search(column_key(name))) else "exact"
