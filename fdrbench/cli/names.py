"""The commands around a linkage of names: `clean`, `blocking`, `supervise`, `review` and `merge`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from fdrbench.cli.options import Fields, FileA, FileB, Out, SavedEstimate, Truth, linker_group, with_groups
from fdrbench.cli.printing import check_outputs, print_table
from fdrbench.cli.reading import reading_group, required_fields

if TYPE_CHECKING:
    from fdrbench.results.output import Output
    from fdrbench.results.result import Result

app = typer.Typer()

Folder = Annotated[Path, Option(help="The folder for the results.", show_default=False)]


@app.command()
@with_groups(reading=reading_group)
def clean(
    *,
    file: Annotated[Path, Argument(help="The file to clean. It is not changed.", show_default=False)],
    names: Annotated[str, Option(help="The columns of names, as in given,paternal,maternal.")],
    birth_year: Annotated[str | None, Option(help="The column of birth years, to check or to fill in.")] = None,
    age: Annotated[str | None, Option(help="The column of ages in years, from which to derive birth years.")] = None,
    event: Annotated[str | None, Option(help="The column of years or dates at which the ages were taken.")] = None,
    out: Out = None,
    reading: Any,
) -> None:
    """Clean Spanish names, derive birth years from ages, and count the unusable records."""
    from fdrbench.names import clean

    _check(out)
    _deliver(clean(file, names, birth_year=birth_year, age=age, event=event, reading=reading), out)


@app.command()
@with_groups(reading=reading_group)
def blocking(
    *,
    a: FileA,
    b: FileB,
    fields: Fields = None,
    truth: Truth = None,
    rule: Annotated[
        list[str] | None, Option(help="A rule or union to score, as in soundex:surname+sex,town. Repeat for more.")
    ] = None,
    language: Annotated[str, Option(help="es cleans names by the rules for Spanish, and any leaves them.")] = "es",
    out: Out = None,
    reading: Any,
) -> None:
    """Compare blocking rules on labelled files, and choose the trigram cut-off."""
    from fdrbench.names import blocking_report

    _check(out)
    fields = required_fields(fields, a, b, reading)
    report = blocking_report(a, b, fields, truth, rule or (), language=language, reading=reading)
    rows = [
        [row.rule, f"{row.pairs:,}", f"{row.completeness:.2%}", f"{row.reduction:.5%}", f"{row.loss:.4f}"]
        for row in report.table.itertuples()
    ]
    print_table(["rule", "pairs", "completeness", "reduction", "loss"], rows, left=1)
    _deliver(report, out)


@app.command()
@with_groups(linking=linker_group, reading=reading_group)
def supervise(
    *,
    a: FileA,
    b: FileB,
    fields: Fields = None,
    truth: Truth = None,
    training: Annotated[float, Option(help="The share of the records on which the cut-off is chosen.")] = 0.25,
    out: Out = None,
    linking: dict[str, Any],
    reading: Any,
) -> None:
    """Choose a cut-off from labels, which may be partial, and validate it on other records."""
    from fdrbench.core.wording import percent
    from fdrbench.names import supervise

    _check(out)
    fields = required_fields(fields, a, b, reading)
    found = supervise(a, b, fields, truth, training=training, reading=reading, **linking)
    rows = [
        [row.group, f"{row.links:,}", f"{row.scored_links:,}", percent(row.sensitivity), percent(row.ppv)]
        for row in found.accuracy.itertuples()
    ]
    print_table(["group", "links", "scored", "sensitivity", "PPV"], rows, left=1)
    _deliver(found, out)


@app.command()
@with_groups(reading=reading_group)
def review(
    *,
    estimate: SavedEstimate,
    a: FileA,
    b: FileB,
    out: Folder,
    lower: Annotated[float | None, Option(help="Links at or below this score are non-matches.")] = None,
    upper: Annotated[float | None, Option(help="Links at or above this score are matches.")] = None,
    doubt: Annotated[float, Option(help="For proposed cut-offs: the chance of error that needs no review.")] = 0.1,
    show: Annotated[str, Option(help="Columns to show beside the linking fields, as in hospital,cause.")] = "",
    fields: Annotated[str | None, Option(help="The estimate's fields again, if a column has two names.")] = None,
    reading: Any,
) -> None:
    """Classify links three ways, and export the doubtful ones as a sheet that holds their values."""
    from fdrbench.names import review
    from fdrbench.review.sheet import SHEET

    result = _load_estimate(estimate, out)
    found = review(result, a, b, lower, upper, doubt=doubt, fields=fields, show=show, reading=reading)
    if lower is None or upper is None:
        typer.echo(f"The proposed cut-offs rest on the estimate. {result.verdict}")
    _deliver(found, out)
    if len(found.band):
        typer.echo(f"Write match or non-match in the column 'decision' of {out / SHEET}, then run `fdrbench merge`.")


@app.command()
def merge(
    estimate: SavedEstimate,
    sheets: Annotated[list[Path], Argument(help="The review sheets, with their decisions.", show_default=False)],
    out: Folder,
    encoding: Annotated[str, Option(help="The encoding of sheets that were saved as text.")] = "utf-8",
) -> None:
    """Merge the decisions of review sheets with the automatic matches."""
    from fdrbench.inputs.reading import Reading
    from fdrbench.names import merge_decisions

    _deliver(merge_decisions(_load_estimate(estimate, out), sheets, Reading(encoding=encoding)), out)


def _load_estimate(folder: Path, out: Path) -> Result:
    from fdrbench.results.result import as_result

    _check(out)
    return as_result(folder)


def _check(out: Path | None) -> None:
    check_outputs(out, None, "a step around a linkage")


def _deliver(found: Output, out: Path | None) -> None:
    typer.echo(found)
    if out is not None:
        typer.echo(f"Saved to {found.save(out)}.")
