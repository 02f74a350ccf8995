"""The command that analyses linked data."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from fdrbench.cli.options import FileA, FileB, MaxFdr, SavedEstimate, with_groups
from fdrbench.cli.printing import check_outputs
from fdrbench.cli.reading import reading_group

app = typer.Typer()


@app.command()
@with_groups(reading=reading_group)
def analyse(
    *,
    results: SavedEstimate,
    a: FileA,
    b: FileB,
    out: Annotated[Path, Option(help="The folder for the tables. linked.csv holds your records.", show_default=False)],
    max_fdr: MaxFdr = None,
    by: Annotated[list[str] | None, Option(help="A column to give the FDR by. Repeat it to cross several.")] = None,
    bands: Annotated[int | None, Option(help="How many bands to cut numbers into. 0 keeps every value.")] = None,
    model: Annotated[str | None, Option(help="A regression to fit and correct, as in 'y ~ x + age_a'.")] = None,
    family: Annotated[str, Option(help="linear or logistic.")] = "linear",
    fields: Annotated[str | None, Option(help="The linking fields, if some have another name in B.")] = None,
    reading: Any,
) -> None:
    """Write the linked table and its balance, both errors by subgroup, and a regression corrected for false links."""
    from fdrbench.analysis.linked import analyse
    from fdrbench.results.folder import Content, save_folder

    check_outputs(out, max_fdr, "an analysis")
    linked = analyse(results, a, b, max_fdr, fields=fields, reading=reading)
    files: dict[str, Content] = {"linked.csv": linked.table(), "balance.csv": linked.balance()}
    typer.echo(linked)
    if by:
        files["subgroups.csv"] = groups = linked.fdr_by(by, bands)
        files["report.html"] = linked.page(by, bands)
        typer.echo("\n" + groups.to_string(index=False, float_format="{:.3f}".format, na_rep="undefined"))
    if model is not None:
        regression = linked.regress(model, family)
        files |= {"regression.csv": regression.curve, "regression.png": regression.plot().savefig}
        typer.echo(f"\n{regression}")
    settings = {"threshold": linked.row["threshold"], "by": by, "model": model, "family": family}
    save_folder(out, "an analysis", settings, files)
    typer.echo(f"\nSaved {', '.join(files)} to {out}.")
