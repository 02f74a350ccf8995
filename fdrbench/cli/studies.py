"""The commands that compare, tune and check."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from fdrbench.cli.options import Config, Out, Workers
from fdrbench.cli.printing import check_outputs, print_table, quoted
from fdrbench.core.errors import PluginError

if TYPE_CHECKING:
    from fdrbench.report.tables import Table
    from fdrbench.studies.study_result import StudyResult

app = typer.Typer()

StudyFile = Annotated[Path, Argument(help="A TOML study file.", show_default=False)]
Resume = Annotated[bool, Option("--resume", help="Reuse the last call's finished runs: nothing has changed since.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on the Dask scheduler at this address.")]


@app.command()
def compare(
    study: StudyFile, out: Out = None, workers: Workers = 1, scheduler: Scheduler = None, resume: Resume = False
) -> None:
    """Run a study's linkers on the same decoys, and tabulate them."""
    from fdrbench.studies.comparison import compare

    check_outputs(out, None)
    comparison = compare(study, workers, scheduler, resume=resume)
    _print("Estimates", comparison.estimates_table())
    _print("Differences between linkers", comparison.differences_table())
    _print("League table", comparison.league_table())
    if picks := comparison.picks():
        typer.echo(picks)
    _deliver(comparison, out)


@app.command()
def tune(
    study: StudyFile,
    max_fdr: Annotated[float, Option(help="The FDR's upper bound must be at most this.", show_default=False)],
    out: Out = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    resume: Resume = False,
) -> None:
    """Find the linker options and threshold that give the most true links within an FDR."""
    from fdrbench.studies.tuning import tune

    check_outputs(out, max_fdr)
    tuning = tune(study, max_fdr, workers, scheduler, resume=resume)
    _print("The search", tuning.table())
    _print("On fresh decoys", tuning.confirmations_table())
    _deliver(tuning, out)
    if tuning.winner is None:
        raise typer.Exit(1)
    if out is not None:
        typer.echo(f"To keep these links, run: fdrbench link A B --config {quoted(out / 'config.json')} --out links")


@app.command()
def check(
    subject: Annotated[Path, Argument(help="A study file, or the folder of a saved estimate.", show_default=False)],
    baseline: Annotated[Path | None, Option(help="The JSON file of figures to compare with.")] = None,
    update: Annotated[bool, Option("--update", help="Write the baseline from this run.")] = False,
    config: Config = None,
    max_fdr: Annotated[float | None, Option(help="Fail if the FDR is above this.")] = None,
    max_bias: Annotated[float | None, Option(help="Fail if the estimate is clearly further from the true FDR.")] = None,
    min_links: Annotated[int | None, Option(help="Fail with fewer links than this.")] = None,
    tolerance: Annotated[float | None, Option(help="Also accept figures this share worse than the baseline.")] = None,
    junit: Annotated[Path | None, Option(help="Write the findings to this JUnit XML file.")] = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
) -> None:
    """Exit with 1 if a linkage is worse than its baseline or its limits."""
    from fdrbench.studies.check_result import check_junit
    from fdrbench.studies.checking import check

    if junit is not None:
        check_junit(junit)
    result = check(
        subject,
        baseline,
        update=update,
        config=config,
        max_fdr=max_fdr,
        max_bias=max_bias,
        min_links=min_links,
        tolerance=tolerance,
        workers=workers,
        scheduler=scheduler,
    )
    typer.echo(result)
    if junit is not None:
        result.write_junit(junit)
    raise typer.Exit(0 if result.passed else 1)


def _print(title: str, table: Table) -> None:
    if table.rows:
        typer.echo(title)
        print_table(table.headings, table.rows, table.left)


def _deliver(findings: StudyResult, out: Path | None) -> None:
    typer.echo(findings)
    if reused := findings.summary["reused"]:
        typer.echo(f"Stored runs reused: {reused:,}.")
    if out is not None:
        findings.save(out)
        typer.echo(f"Saved to {out}. Open {out / 'report.html'} for the full report.")
    if findings.failures:
        raise PluginError("\n".join(f"The run {name!r} failed. {why}" for name, why in findings.failures.items()))
