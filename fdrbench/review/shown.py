"""The values that reviewers are shown."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fdrbench.core.dates import is_partial
from fdrbench.core.fields import FieldsLike, parse_fields
from fdrbench.inputs.columns import find_column, has_column, names_in
from fdrbench.inputs.load import type_files
from fdrbench.inputs.read import Source, read_tables
from fdrbench.inputs.reading import Reading
from fdrbench.results.result import Result


def shown_values(
    result: Result,
    links: pd.DataFrame,
    a: Source,
    b: Source,
    fields: FieldsLike | None,
    show: str | Sequence[str],
    reading: Reading | None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For these links, the linking fields and the columns to `show`, which need be in only one of the files."""
    parsed, reading = parse_fields(fields or result.fields), reading or Reading()
    names = [name.strip() for name in (show.split(",") if isinstance(show, str) else show) if name.strip()]
    tables = read_tables(
        a, b, reading, [*(field.name for field in parsed), *names, *filter(None, (reading.ids, reading.person))]
    )
    files, _ = type_files(tables, parsed, None, reading)
    files.check_same(result.summary["inputs"])
    values = []
    for side, ((label, table), typed, given) in enumerate(
        zip(tables.items(), (files.a, files.b), files.given, strict=True)
    ):
        rows = links["ab"[side] + "_row"].to_numpy()
        columns = {name: column.iloc[rows] for name, column in typed.items()}
        for name, column in columns.items():
            # A date that is not whole would look like the first of its period.
            if (partial := is_partial(column)).any():
                parts = given.records.iloc[rows, np.flatnonzero(np.array(given.fields) == name)]
                columns[name] = column.astype(object).mask(partial, parts.astype(str).agg(" ".join, axis=1))
        for name in names:
            own = names_in(tables, name)
            if has_column(table, own[side]) or not has_column([*tables.values()][1 - side], own[1 - side]):
                columns[name] = find_column(table, own[side], label).iloc[rows].set_axis(rows)
        values.append(pd.DataFrame({name: column.array for name, column in columns.items()}, rows))
    return values[0], values[1]
