"""Turn a path or a frame into a table, with its values as they were stored."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

import pandas as pd
import pyarrow as pa

from fdrbench.core.errors import InputError
from fdrbench.core.files import LABELS
from fdrbench.core.protection import protect
from fdrbench.inputs import formats
from fdrbench.inputs.columns import NAMED, Tables, column_key, column_keys
from fdrbench.inputs.delimited import read_delimited
from fdrbench.inputs.given import STORES_TYPES
from fdrbench.inputs.header import Unreadable
from fdrbench.inputs.reading import Reading, both_sides


class ArrowTable(Protocol):
    """A table of Arrow, polars or any other library that can hand over Arrow data."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


type Source = pd.DataFrame | ArrowTable | str | os.PathLike[str]

_FORMATS = "CSV, TSV, Parquet, Excel, Stata, SPSS or SAS"
_PARQUET = (".parquet", ".pq")
_OTHER_FORMATS = (".rds", ".rda", ".rdata", ".json", ".jsonl", ".feather", ".dbf", ".pkl", ".pdf", ".docx")


def read_tables(a: Source, b: Source, reading: Reading | None = None, columns: Iterable[str] = ()) -> Tables:
    """Read both files. If `columns` names some, as fields do, the others may be left out."""
    tables, names = {}, list(columns)
    for side, (source, options) in enumerate(zip((a, b), (reading or Reading()).per_file(), strict=True)):
        table = read_table(source, LABELS[side], options, names)
        found = set(map(column_key, table.columns))
        if not all(found & column_keys([both_sides(name)[side]]) or column_key(name) in found for name in names):
            # The message about a column that is not there suggests one of the others.
            table = read_table(source, LABELS[side], options)
        tables[LABELS[side]] = table = table.copy(deep=False)
        table.attrs[NAMED] = bool(found & column_keys(names) or table.attrs.get(STORES_TYPES))
    return tables


def read_table(
    source: Source, label: str, reading: Reading | None = None, columns: Iterable[str] = (), *, bare: bool = False
) -> pd.DataFrame:
    """Read one file, or pass a frame through. Text files give only text.

    `label` names the file in messages, and `bare` accepts a header with no records.
    """
    path = Path(source).expanduser() if isinstance(source, str | os.PathLike) else None
    try:
        table = _as_frame(source) if path is None else _read_file(path, reading or Reading(), column_keys(columns))
        formats.check_size(len(table))
        if table.columns.empty or (table.empty and not bare):
            raise Unreadable("has no records; check that the export finished")
        if table is not source:
            table.attrs[STORES_TYPES] = path is None or path.suffix.lower() in (*_PARQUET, *formats.PACKAGES)
    except Unreadable as problem:
        raise InputError(f"{label}{f' ({path})' if path else ''} {problem}.") from None
    return table


def _as_frame(source: object) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if hasattr(source, "__arrow_c_stream__") and hasattr(source, "columns"):
        return formats.from_arrow(source.to_arrow() if hasattr(source, "to_arrow") else pa.table(source))
    raise Unreadable(f"is a {type(source).__name__}; pass a file's path, or a pandas, polars or Arrow table")


def _read_file(path: Path, reading: Reading, wanted: set[str]) -> pd.DataFrame:
    ending = path.suffix.lower()
    if not os.path.exists(path) or path.is_dir():  # noqa: PTH110 (Path.exists raises on a path that is too long)
        raise Unreadable("is not a file; check the path")
    if ending in _OTHER_FORMATS:
        raise Unreadable(f"is in a format that fdrbench does not read; export it as {_FORMATS}")
    protect(path)
    try:
        if ending in _PARQUET:
            return formats.read_parquet(path, wanted)
        if ending in formats.WORKBOOKS:
            return formats.read_workbook(path, reading.sheet, wanted)
        if ending in formats.PACKAGES:
            return formats.read_package(path, reading.encoding, wanted)
        return read_delimited(path, reading.encoding, wanted)
    except Unreadable, MemoryError:
        raise
    except Exception as error:  # noqa: BLE001 (each library has its own errors, whose text may quote a record)
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise Unreadable(
            f"cannot be read as a {ending or 'text'} file ({cause}); check that it is whole, has no password, "
            "holds one table, and has the ending of its format"
        ) from None
