"""The commands that bring labels to an estimate: `audit`, `with-audit` and `with-labels`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from fdrbench.cli.options import FileA, FileB, MaxFdr, Out, SavedEstimate, Seed, with_groups
from fdrbench.cli.printing import check_outputs, deliver, quoted
from fdrbench.cli.reading import reading_group
from fdrbench.core.errors import InputError

app = typer.Typer()


@app.command()
@with_groups(reading=reading_group)
def audit(
    *,
    estimate: SavedEstimate,
    a: FileA,
    b: FileB,
    out: Annotated[Path, Option(help="The folder for review.xlsx, which holds your records.", show_default=False)],
    size: Annotated[int, Option(help="How many links to draw.")] = 300,
    half_width: Annotated[float | None, Option(help="Draw as many as this needs instead: 0.01 is one point.")] = None,
    show: Annotated[str, Option(help="Columns of either file to show beside the linking fields.")] = "",
    seed: Seed = 0,
    reading: Any,
) -> None:
    """Draw the links most worth reviewing, into a sheet that hides their scores."""
    from fdrbench.results.result import as_result
    from fdrbench.review.auditing import audit_sheet
    from fdrbench.review.sheet import SHEET

    check_outputs(out, None, "an audit")
    result = as_result(estimate)
    needs = ", ".join(f"{result.reviews_needed(points / 100):,} for {points:g}" for points in (2, 1, 0.5))
    typer.echo(f"Reviews needed for an interval of so many points to each side: {needs}.")
    if half_width is not None and not (size := result.reviews_needed(half_width)):
        typer.echo("No more reviews are needed.")
        return
    sheet = audit_sheet(result, a, b, size, show=show, seed=seed, reading=reading)
    typer.echo(f"{sheet}\nWrite match, non-match or unsure in the column 'decision' of {sheet.save(out) / SHEET}.")
    typer.echo("Work from the top. Then run:")
    typer.echo(quoted("fdrbench", "with-audit", estimate, out / SHEET, "--out", "audited"))


@app.command()
def with_audit(
    estimate: SavedEstimate,
    sheets: Annotated[list[Path], Argument(help="The sheets, with their decisions.", show_default=False)],
    out: Out = None,
    max_fdr: MaxFdr = None,
    encoding: Annotated[str, Option(help="The encoding of sheets that were saved as text.")] = "utf-8",
) -> None:
    """Fold an audit's decisions into the estimate."""
    from fdrbench.inputs.reading import Reading

    deliver(_opened(estimate, out, max_fdr).with_audit(sheets, Reading(encoding=encoding)), out, max_fdr)


@app.command()
@with_groups(reading=reading_group)
def with_labels(
    *,
    estimate: SavedEstimate,
    a: FileA,
    b: FileB,
    labels: Annotated[str, Option(help="An id column that some records have, or a file of reviewed pairs.")],
    out: Out = None,
    max_fdr: MaxFdr = None,
    reading: Any,
) -> None:
    """Sharpen the estimate with labels that you already have."""
    deliver(_opened(estimate, out, max_fdr).with_labels(labels, a, b, reading), out, max_fdr)


def _opened(estimate: Path, out: Path | None, max_fdr: float | None) -> Any:
    from fdrbench.results.result import as_result

    if out is not None and out.resolve() == estimate.resolve():
        raise InputError(f"{out} holds the estimate, which this would replace; choose a folder of its own.")
    check_outputs(out, max_fdr)
    return as_result(estimate)
