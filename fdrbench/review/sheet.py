"""The review sheet: a workbook with one link a row, and the two records' values side by side."""

from pathlib import Path
from typing import Any

import pandas as pd

from fdrbench.estimator.estimate import MATCH, NON_MATCH, UNSURE
from fdrbench.inputs.decisions import DECISION, KEY

SHEET, MOST_ROWS = "review.xlsx", 100_000
_WIDEST = 32


def write_sheet(links: pd.DataFrame, values: tuple[pd.DataFrame, pd.DataFrame], path: Path) -> None:
    """Write `links`, whose index holds their keys. Values that differ are shaded, and no text is a formula."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.styles import Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook(write_only=True)
    sheet = book.create_sheet("review")
    shade, bold = PatternFill("solid", fgColor="FFF2CC"), Font(bold=True)

    def cell(value: object, **style: object) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        # The type stops a formula now. The prefix keeps it text after someone edits the cell.
        for name, setting in {"data_type": "s", "quotePrefix": True, **style}.items():
            setattr(text, name, setting)
        return text

    sides = [
        (side, name, file[name])
        for name in {**values[0], **values[1]}
        for side, file in zip("AB", values, strict=True)
        if name in file
    ]
    texts, own = (
        {
            f"{side}: {name}": _texts(column)
            for side, name, column in sides
            if (name in values[0] and name in values[1]) == both
        }
        for both in (True, False)
    )
    columns = {KEY: links.index.tolist(), DECISION: [None] * len(links), **texts, **own, **links.to_dict("list")}
    for number, (heading, column) in enumerate(columns.items(), 1):
        longest = max(len(heading) + 2, *(len(value) for value in column if isinstance(value, str)), len(NON_MATCH))
        sheet.column_dimensions[get_column_letter(number)].width = min(longest + 3, _WIDEST)
    sheet.freeze_panes = "C2"
    # A filter over every column makes Excel sort whole rows, so that a decision stays with its key.
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(links) + 1}"
    choices = DataValidation("list", f'"{MATCH},{NON_MATCH},{UNSURE}"', allow_blank=True, sqref=f"B2:B{len(links) + 1}")
    sheet.data_validations.append(choices)
    sheet.append([cell(heading, font=bold) for heading in columns])
    for row in zip(*columns.values(), strict=True):
        # The values start at an even position, so `^ 1` finds each one's counterpart.
        differing = {at for at in range(2, 2 + len(texts)) if row[at] != row[at ^ 1]}
        sheet.append([cell(value, fill=shade) if at in differing else cell(value) for at, value in enumerate(row)])
    book.save(path)


def _texts(column: pd.Series) -> list[str | None]:
    """Values as people write them: 1950 and 1950-01-31, with no decimals or midnight added."""
    ending = {float: ".0", pd.Timestamp: " 00:00:00"}
    return [None if pd.isna(value) else str(value).removesuffix(ending.get(type(value), "")) for value in column]
