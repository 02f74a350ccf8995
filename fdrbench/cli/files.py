"""The commands that look at input files and rebuild reports."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from fdrbench.cli.options import Fields, FileA, FileB, Truth, with_groups
from fdrbench.cli.printing import print_table
from fdrbench.cli.reading import offer, reading_group

app = typer.Typer()


@app.command()
@with_groups(reading=reading_group)
def profile(*, a: FileA, b: FileB, fields: Fields = None, truth: Truth = None, reading: Any) -> None:
    """Check two files before linking: missing values, discriminating power, and suggested fields."""
    from fdrbench.inputs.profile import HEADINGS, profile

    found = profile(a, b, fields, truth, reading)
    print_table(HEADINGS, found.rows(), left=2)
    typer.echo("\n".join(found.notes()))
    if fields is None:
        typer.echo(offer(["estimate", *sys.argv[2:]], found.fields))


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(help="A folder of saved results.", show_default=False)],
    figures: Annotated[str | None, typer.Option(help="Also export the figures, as in png,svg,pdf.")] = None,
) -> None:
    """Rebuild report.html from saved results, and export their figures."""
    from fdrbench.api import rebuild_report

    for path in rebuild_report(folder, figures.split(",") if figures else ()):
        typer.echo(f"Wrote {path}.")
