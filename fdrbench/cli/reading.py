"""The options that say how to read the two files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from fdrbench.errors import InputError

if TYPE_CHECKING:
    from fdrbench.inputs.reading import Reading


def reading_group(
    partial_labels: Annotated[
        bool, Option("--partial-labels", help="The file of true pairs covers only some of the records.")
    ] = False,
) -> "Reading":
    from fdrbench.inputs.reading import Reading

    return Reading(partial_labels=partial_labels)


def required_fields(fields: str | None, a: Path, b: Path, reading: "Reading") -> str:
    """The fields that the user named."""
    if fields is None:
        raise InputError("Name the columns to link on, as in --fields sex,surname:name.")
    return fields
