"""The options that say how to read the two files."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Option

from fdrbench.cli.printing import quoted
from fdrbench.core.errors import InputError
from fdrbench.core.fields import Field

if TYPE_CHECKING:
    from fdrbench.inputs.reading import Reading


def reading_group(
    ids: Annotated[str | None, Option(help="A column of record ids for the links to carry, or IN_A=IN_B.")] = None,
    person: Annotated[
        str | None, Option(help="The column that groups one person's rows within a file, or IN_A=IN_B.")
    ] = None,
    recode: Annotated[
        list[str] | None, Option(help="New codes for a column, as in sex:M=1,F=2. Repeat for more columns.")
    ] = None,
    missing: Annotated[
        list[str] | None, Option(help="Codes for missing values, as in unknown,-9 or, for one column, education:9.")
    ] = None,
    date_format: Annotated[
        str | None, Option(help="dmy or mdy for 01/02/1980, or excel, stata, sas or r for day numbers. Or FOR_A=FOR_B.")
    ] = None,
    decimal: Annotated[str | None, Option(help="The decimal mark, where 1,234 leaves it open. Or FOR_A=FOR_B.")] = None,
    encoding: Annotated[str, Option(help="The encoding of text files, or FOR_A=FOR_B.")] = "utf-8",
    sheet: Annotated[str | None, Option(help="A workbook's sheet, by name or number, or FOR_A=FOR_B.")] = None,
    partial_labels: Annotated[
        bool, Option("--partial-labels", help="The file of true pairs covers only some of the records.")
    ] = False,
) -> "Reading":  # noqa: UP037 - The signature is read before the import.
    from fdrbench.inputs.reading import Reading

    return Reading(
        ids=ids,
        person=person,
        recode=cast(Any, recode or []),
        missing=tuple(code for codes in missing or [] for code in codes.split(",")),
        date_format=date_format,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
        partial_labels=partial_labels,
    )


def required_fields(fields: str | None, a: Path, b: Path, reading: Reading) -> str:
    """The fields that the user named. Without any, the error offers the command with suggested ones."""
    if fields is not None:
        return fields
    from fdrbench.inputs.profile import profile

    found = profile(a, b, reading=reading)
    lines = ["Name the columns to link on with --fields.", *found.left_out.values(), offer(sys.argv[1:], found.fields)]
    raise InputError("\n".join(lines))


def offer(arguments: Sequence[str], fields: Sequence[Field]) -> str:
    """A command with these fields, ready to paste."""
    command = quoted("fdrbench", *arguments, "--fields", ",".join(map(str, fields)))
    return f"Keep the fields that should be the same for one person in both files, and run:\n\n  {command}"
