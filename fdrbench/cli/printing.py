"""An estimate, as the terminal shows it."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from fdrbench.results.result import Result


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: int = 0) -> None:
    """Print a table whose first `left` columns are text and the rest figures."""
    from fdrbench.report.tables import Table

    typer.echo(f"\n{Table(list(headings), list(map(list, rows)), left)}\n")


def quoted(*words: object) -> str:
    """Words as this system's shell takes them. cmd.exe knows no single quotes, and PowerShell splits at commas."""
    if sys.platform != "win32":
        return shlex.join(map(str, words))
    return " ".join(word if re.fullmatch(r"[\w./\\:-]+", word) else f'"{word}"' for word in map(str, words))


def check_outputs(out: Path | None, max_fdr: float | None, kind: str = "estimate") -> None:
    """Refuse now what `deliver` would refuse after the work."""
    from fdrbench.estimator.estimate import check_target
    from fdrbench.results.folder import check_destination

    if out is not None:
        check_destination(out, kind)
    if max_fdr is not None:
        check_target(max_fdr)


def deliver(result: Result, out: Path | None, max_fdr: float | None) -> None:
    """Print the curve, the answer and the verdict, and save the result if asked."""
    from fdrbench.core.wording import percent
    from fdrbench.inputs.profile import Profile
    from fdrbench.report.sentences import answer, by_person, missed, reviewed, unreachable

    for note in Profile(result.summary["inputs"]).set_aside():
        typer.echo(note)
    _print_curve(result)
    max_fdr = result.max_fdr if max_fdr is None else max_fdr
    chosen = None if max_fdr is None else result.choose(max_fdr)
    if max_fdr is not None:
        met = f"The largest set of links with an FDR of at most {percent(max_fdr)}:"
        typer.echo(unreachable(result.scan, max_fdr) if chosen is None else met)
    row = result.headline if chosen is None else chosen
    typer.echo(answer(row, result.scale))
    for sentence in filter(
        None, (by_person(row, result.summary), missed(row, result.summary), reviewed(result.summary))
    ):
        typer.echo(sentence)
    if "true_fdr" in row and row["links"]:
        scored = (
            "" if row["labelled_links"] == row["links"] else f" among the {row['labelled_links']:,} that they decide"
        )
        typer.echo(f"The labels, which the estimate never saw, give {percent(row['true_fdr'])}{scored}.")
    typer.echo(result.diagnose(row))
    if out is not None:
        result.save(out, max_fdr)
        typer.echo(f"Saved to {out}. Open {out / 'report.html'} for the full report.")


def _print_curve(result: Result) -> None:
    from fdrbench.core.wording import percent

    labelled = {"true_fdr": "true FDR", "true_recall": "true recall"} if "true_fdr" in result.curve else {}
    rows = [
        [
            f"{row['threshold']:.12g}",
            f"{row['links']:,}",
            percent(row["fdr"]),
            f"{percent(row['fdr_low'])} to {percent(row['fdr_high'])}" if row["links"] else "",
            row["verdict"],
            percent(row["recall"]),
            *(percent(row[column]) for column in labelled),
        ]
        for row in result.curve.to_dict("records")
    ]
    print_table(
        [f"{result.scale} from", "links", "est. FDR", "95% interval", "verdict", "est. recall", *labelled.values()],
        rows,
    )
