"""Read the formats that store types: Parquet, workbooks, Stata, SPSS and SAS. Libraries load on use."""

import re
from collections.abc import Sequence, Set
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from fdrbench.inputs.columns import column_key
from fdrbench.inputs.header import Unreadable, find_header, only_records

MOST_RECORDS = 20_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
#: pyreadstat's function for each ending.
PACKAGES = {
    ".dta": "read_dta",
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".por": "read_por",
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
}
#: The key of `DataFrame.attrs` that holds each column's value labels.
VALUE_LABELS = "value_labels"

# Stata's formats start with %, and the rest are SAS's.
_DATE_FORMATS = {
    "extra_date_formats": re.compile(
        r"%-?t?d|(DATE|DDMMYY|MMDDYY|YYMMDD|YYMM|MMYY|MONYY|YYMON|YYQ|JULIAN|WORDDAT|WEEKDAT|YEAR|MONTH|[BE]8601DA|IS8601DA"
        r"|NLDATE(?!M)[A-Z]*|EURDF(DD|DE|MY|WDX|WKX))[BCDENPSX]?[\d.]*$"
    ),
    "extra_datetime_formats": re.compile(r"%-?t[cC]|(DATETIME|DATEAMPM|DTDATE|MDYAMPM|[BE]8601D[NTZ]|NLDATM|EURDFDT)"),
}
# Text stays in Arrow's memory, and integers with gaps keep their last digits.
_DTYPES = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()} | dict.fromkeys(
    (pa.string(), pa.large_string()), pd.StringDtype("pyarrow")
)


def check_size(records: int) -> None:
    if records > MOST_RECORDS:
        raise Unreadable(
            f"has more than {MOST_RECORDS:,} records, which is the limit; split both files by a field that is "
            "seldom wrong, such as birth year, and link the parts"
        )


def from_arrow(table: pa.Table) -> pd.DataFrame:
    columns = [each.cast(each.type.value_type) if pa.types.is_dictionary(each.type) else each for each in table.columns]
    return pa.table(columns, table.column_names).to_pandas(
        types_mapper=_DTYPES.get, ignore_metadata=True, date_as_object=False
    )


def read_parquet(path: Path, wanted: Set[str]) -> pd.DataFrame:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        check_size(file.metadata.num_rows)
        return from_arrow(file.read(_needed(file.schema_arrow.names, wanted)))


def read_package(path: Path, encoding: str, wanted: Set[str]) -> pd.DataFrame:
    """Read a file of Stata, SPSS or SAS. Their missing codes become missing, and their dates become dates."""
    import pyreadstat

    read = getattr(pyreadstat, PACKAGES[path.suffix.lower()])
    # A transport file is the one that does not state its encoding.
    options = {"encoding": encoding} if path.suffix.lower() == ".xpt" else {}
    _, about = read(str(path), metadataonly=True, **options)
    check_size(about.number_rows or 0)
    # pyreadstat knows dates only in their commonest display formats.
    shown = set(filter(None, about.original_variable_types.values()))
    formats = {name: list(filter(pattern.match, shown)) for name, pattern in _DATE_FORMATS.items()}
    table, about = read(str(path), usecols=_needed(about.column_names, wanted), **options, **formats)
    for name, stored in about.readstat_variable_types.items():
        if stored == "float" and table[name].dtype == np.float64:
            # Stata's default type has single precision, in which 1.1 is still 1.1.
            table[name] = table[name].astype(np.float32)
    table.attrs[VALUE_LABELS] = about.variable_value_labels
    return table


def read_workbook(path: Path, sheet: str | None, wanted: Set[str]) -> pd.DataFrame:
    """Read the sheet that was named, or else the one sheet that has the wanted columns."""
    from python_calamine import CalamineWorkbook

    with CalamineWorkbook.from_path(path) as book:
        names = book.sheet_names
        chosen = [name for name in names if sheet is None or column_key(name) == column_key(sheet)] or [
            name for number, name in enumerate(names, 1) if str(number) == sheet
        ]
        if not chosen:
            raise Unreadable(f"has no sheet {sheet!r}; choose from {', '.join(map(repr, names))}")
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in chosen)
        tables = {each.name: _sheet_table(each.to_python(), wanted) for each in sheets}
    found = {name: len(wanted & set(map(column_key, table))) for name, table in tables.items() if len(table)}
    best = [name for name in found if found[name] == max(found.values())]
    if len(best) > 1:
        raise Unreadable(f"has records on the sheets {', '.join(map(repr, best))}; choose one with --sheet")
    return tables[best[0]] if best else tables[chosen[0]]


def _sheet_table(rows: Sequence[Sequence[object]], wanted: Set[str]) -> pd.DataFrame:
    rows = [row for row in rows if any(str(cell).strip() for cell in row)]
    if not rows:
        return pd.DataFrame()
    titles = find_header(rows, wanted)
    names = [f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in rows[titles]]
    return only_records(pd.DataFrame(rows[titles + 1 :], columns=names, dtype=object), titles)


def _needed(names: list[str], wanted: Set[str]) -> list[str] | None:
    """The wanted columns, or None for all."""
    return [name for name in names if column_key(name) in wanted] or None
