"""Read CSV and its kin. Every cell stays text, so that no value changes on the way."""

import csv
import io
import re
from collections import Counter
from collections.abc import Set
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from pandas.io.common import get_handle

from fdrbench.inputs.formats import check_size, from_arrow
from fdrbench.inputs.header import HEAD_ROWS, Unreadable, find_header, only_records

# In order of preference where several fit, since a comma is the likeliest to be part of a value.
_DELIMITERS = "\t;|,"


def read_delimited(path: Path, encoding: str, wanted: Set[str]) -> pd.DataFrame:
    """Read a text file, which may be compressed."""
    text = _decode(path, encoding).removeprefix("\ufeff").rstrip("\r\n\x1a")
    check_size(text.count("\n") - HEAD_ROWS)
    lines = list(islice(io.StringIO(text[: csv.field_size_limit()], newline=""), HEAD_ROWS))
    delimiter = max(_DELIMITERS, key=lambda candidate: _regularity(_rows(lines, candidate)[0]))
    rows, ends = _rows(lines, delimiter)
    if not any(map(any, rows)):
        return pd.DataFrame()
    header = find_header(rows, wanted)
    # R quotes its header and its text, so there a bare NA is missing and "NA" is a name.
    from_r = re.fullmatch(rf'("[^"]*"[{delimiter}]?)+\s*', lines[ends[header] - 1]) is not None
    names = _column_names(rows[header], [row for row in rows[header + 1 :] if any(row)], from_r)
    body = text[sum(map(len, lines[: ends[header]])) :]
    if not body.strip():
        return pd.DataFrame(columns=names)
    table, nulls = None, ["NA"] * from_r
    with suppress(pa.ArrowInvalid):
        table = _parse(body, delimiter, len(names), nulls)
    # A stray quote swallows the records after it, which leaves fewer rows than lines.
    if table is None or ('"' in body and len(table) <= (body.count("\n") or body.count("\r"))):
        table = _parse(_checked(body, delimiter, len(names), ends[header]), delimiter, len(names), nulls)
    table = pa.table([pc.ascii_trim_whitespace(column).fill_null("") for column in table.columns], table.column_names)
    return only_records(from_arrow(table).set_axis(names, axis=1), sum(map(any, rows[:header])))


def _decode(path: Path, encoding: str) -> str:
    try:
        with get_handle(path, "r", encoding=encoding, compression="infer") as file:
            return file.handle.read()
    except UnicodeError:
        raise Unreadable(
            f"is not {encoding} text; give its encoding, as in --encoding cp1252 (Excel's CSV on Windows) or utf-16. "
            "If only one file has that encoding, give A's and then B's, as in --encoding utf-8=cp1252"
        ) from None


def _rows(lines: list[str], delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The cells of each row, and the line on which it ends."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    read = [([cell.strip() for cell in row], reader.line_num) for row in reader]
    return [row for row, _ in read], [end for _, end in read]


def _regularity(rows: list[list[str]]) -> tuple[int, int]:
    """How many rows have the commonest width, and that width. A delimiter that splits few rows scores 0."""
    widths = Counter(len(row) for row in rows if any(row))
    count, width = max(((count, width) for width, count in widths.items()), default=(0, 1))
    return (count, width) if width > 1 else (0, 0)


def _column_names(header: list[str], records: list[list[str]], from_r: bool) -> list[str]:
    """One name for each cell of a record. Delimiters may trail, and R's write.table heads no row names."""
    width = _regularity(records)[1] or len(header)
    if not any(header[width:]) and not any(cell for record in records for cell in record[len(header) :]):
        return (header + [""] * width)[:width]
    numbered = all(record[0] == str(number) for number, record in enumerate(records, 1))
    return ["", *header] if (from_r or numbered) and width == len(header) + 1 > 2 else header


def _parse(body: str, delimiter: str, width: int, nulls: list[str]) -> pa.Table:
    def skip_blank(row: pyarrow.csv.InvalidRow) -> str:
        return "error" if row.text.strip(f'{_DELIMITERS} "') else "skip"

    if '"' in body and ' "' in body:
        # Arrow sees a quote only right after the delimiter.
        body = re.sub(rf'(?<![^{delimiter}\r\n]) *("[^"]*(?:""[^"]*)*")', r"\1", body)
    positions = list(map(str, range(width)))
    return pyarrow.csv.read_csv(
        pa.py_buffer(body.encode()),
        pyarrow.csv.ReadOptions(column_names=positions, block_size=1 << 22),
        pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values='"' in body, invalid_row_handler=skip_blank),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(positions, pa.large_string()),
            null_values=nulls,
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )


def _checked(body: str, delimiter: str, width: int, skipped: int) -> str:
    """The text with its ditto marks quoted, unless a line is no record. Arrow's messages would quote that."""
    cell, between = rf'(?:"|[^"{delimiter}\r\n]*)', f"[{delimiter}]"
    whole = rf"(?:[^{delimiter}\r\n]*{between}){{{width - 1}}}"
    dittos = re.compile(rf'^(?=.*"){cell}(?:{between}{cell}){{{width - 1}}}(?=\r?\n{whole}|\Z)', re.MULTILINE)
    lines = list(io.StringIO(dittos.sub(lambda line: line[0].replace('"', '""""'), body), newline=""))
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 0
    try:
        for row in reader:
            spanned = [part for part in lines[line : reader.line_num] if part.strip()]
            if len(spanned) > 1 < width and all(re.match(whole, part) for part in spanned):
                raise csv.Error
            if len(row) != width and "".join(row).strip():
                raise Unreadable(
                    f"has {width} columns, but line {skipped + line + 1:,} has {len(row)}; delete notes and totals, "
                    f"quote values that hold {delimiter!r}, and check that the file is not cut short"
                )
            line = reader.line_num
    except csv.Error:
        raise Unreadable(
            f"has a stray quote, or a value of over {csv.field_size_limit():,} characters, on line "
            f"{skipped + line + 1:,}; close or remove it"
        ) from None
    return "".join(lines)
