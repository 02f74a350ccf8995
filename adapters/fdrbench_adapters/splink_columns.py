"""The columns that the SQL of a user's splink settings reads, and the types that it expects of them."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import combinations
from typing import TYPE_CHECKING, Any

import pandas as pd

from fdrbench.core.errors import InputError

if TYPE_CHECKING:
    from sqlglot import Expression

_SQL_TYPES = {"M": "DATE", "i": "BIGINT", "f": "DOUBLE"}
_DATE_FORMAT = re.compile(r"%-?d")


def used_columns(settings: Mapping[str, Any], dialect: str) -> list[str]:
    """The columns that the settings read, in lower case, as SQL ignores the case of names."""
    conditions = _conditions(settings, dialect)
    used = dict.fromkeys(name.removeprefix("tf_") for condition in conditions for name in _names(condition))
    if (row_id := settings.get("unique_id_column_name", "unique_id").lower()) in used:
        raise InputError(f"The splink settings use the row id {row_id!r}, which no decoy has; remove that rule.")
    return [name for name in used if name != "source_dataset"]


def check_columns(settings: Mapping[str, Any], dialect: str, columns: Collection[str]) -> None:
    """Refuse settings that read any column but these."""
    known = {column.lower().removeprefix("tf_") for column in columns}
    if absent := [name for name in used_columns(settings, dialect) if name not in known]:
        raise InputError(
            f"The splink settings use {', '.join(map(repr, absent))}, and splink is given only the linking fields; "
            "name every column that they use in --fields, or leave that out."
        )


def text_columns(settings: Mapping[str, Any], types: pd.Series) -> dict[str, str | None]:
    """The columns of numbers or dates that DuckDB can evaluate the settings on only as text, with each date's format.

    A saved model does not record types, and splink's own comparisons of dates and postcodes take text.
    """
    import duckdb

    typed = {str(name).lower(): _SQL_TYPES[dtype.kind] for name, dtype in types.items() if dtype.kind in _SQL_TYPES}
    conditions = list(_conditions(settings, "duckdb"))
    with duckdb.connect() as database:
        texts = {name for condition in conditions for name in _fewest_texts(condition, typed, database)}
    return {
        column: _date_format(column, conditions) if types[column].kind == "M" else None
        for column in types.index
        if column.lower() in texts
    }


def _conditions(settings: Mapping[str, Any], dialect: str) -> Iterator[Expression]:
    """Each blocking rule and comparison level, with `l.Born` and `Born_l` both renamed `born`."""
    from sqlglot import exp, parse_one

    rules = [rule["blocking_rule"] for rule in settings["blocking_rules_to_generate_predictions"]]
    levels = [level["sql_condition"] for each in settings["comparisons"] for level in each["comparison_levels"]]
    for sql in (*levels, *rules):
        if sql.strip().upper() != "ELSE":
            condition = parse_one(sql, dialect=dialect)
            for column in list(condition.find_all(exp.Column)):
                name = column.name.lower()
                column.replace(exp.column(name if column.table else re.sub("_[lr]$", "", name), quoted=True))
            yield condition


def _names(condition: Expression) -> list[str]:
    from sqlglot import exp

    return list(dict.fromkeys(column.name for column in condition.find_all(exp.Column)))


def _fewest_texts(condition: Expression, typed: Mapping[str, str], database: Any) -> tuple[str, ...]:
    """Which typed columns must be text for DuckDB to accept the condition. If none will do, splink reports it."""
    import duckdb
    from sqlglot import exp

    names = _names(condition)
    candidates = [name for name in names if name in typed]
    for size in range(len(candidates) + 1):
        for texts in combinations(candidates, size):
            kept = {name: typed[name] for name in candidates if name not in texts}
            row = [exp.cast(exp.null(), kept.get(name, "TEXT")).as_(name, quoted=True) for name in names]
            with suppress(duckdb.Error):
                database.sql(exp.select(condition).from_(exp.select(*row).subquery()).sql("duckdb"))
                return texts
    return ()


def _date_format(column: str, conditions: list[Expression]) -> str:
    """The format that the settings parse a column of dates with, which is how the user's files write them."""
    from sqlglot import exp

    for condition in conditions:
        for literal in condition.find_all(exp.Literal):
            if _DATE_FORMAT.search(literal.name) and literal.parent and _names(literal.parent) == [column.lower()]:
                return literal.name
    raise InputError(
        f"The splink settings treat the dates in {column!r} as text, in no stated format; "
        f"give the field as {column}:name, which keeps them as they are written."
    )
