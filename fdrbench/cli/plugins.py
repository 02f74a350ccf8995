"""The commands `plugins`, `export` and `import`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from fdrbench.cli.options import (
    Fields,
    FileA,
    FileB,
    MaxFdr,
    Out,
    Seed,
    Thresholds,
    Truth,
    assignment_group,
    decoy_group,
    with_groups,
)
from fdrbench.cli.printing import check_outputs, deliver, print_table
from fdrbench.cli.reading import reading_group, required_fields

app = typer.Typer()

Key = Annotated[Path, typer.Option(help="The folder that says which records are decoys. Keep it from the linker.")]


@app.command()
def plugins() -> None:
    """List the linkers and synthesisers, and whether each is ready."""
    from fdrbench.plugins.registry import list_plugins

    found = list_plugins()
    rows = [[each.role, each.name, "not ready" if each.problem else "ready", each.summary] for each in found]
    print_table(["role", "name", "status", "what it is"], rows, left=4)
    # Outside the table, a command stays on one line and can be pasted.
    for each in found:
        if each.problem:
            typer.echo(f"{each.name}: {each.problem}")


@app.command()
@with_groups(decoys=decoy_group, reading=reading_group)
def export(
    *,
    a: FileA,
    b: FileB,
    fields: Fields = None,
    out: Annotated[Path, typer.Option(help="The folder for the files to link.")],
    key: Key,
    decoys: dict[str, Any],
    seed: Seed = 0,
    time_limit: Annotated[float | None, typer.Option(help="Seconds allowed for each call of the synthesiser.")] = None,
    reading: Any,
) -> None:
    """Write files with decoys, for a linker that is run by hand or on another machine."""
    from fdrbench.harness.offline import export_runs

    fields = required_fields(fields, a, b, reading)
    runs = export_runs(a, b, fields, out, key, seed=seed, time_limit=time_limit, reading=reading, **decoys)
    typer.echo(
        f"Saved {runs[0]} to {runs[-1]} in {out}, and the key in {key}.\n"
        f"Link {runs[0]}-a.csv with {runs[0]}-b.csv, and save a_row, b_row and probability (or weight) as "
        f"{runs[0]}-pairs.csv.\nDo the same for every run, and then use: fdrbench import"
    )


@app.command("import")
@with_groups(assigning=assignment_group, reading=reading_group)
def import_(
    *,
    a: FileA,
    b: FileB,
    pairs: Annotated[Path, typer.Option(help="The folder with run-00-pairs.csv and the rest.")],
    key: Key,
    out: Out = None,
    truth: Truth = None,
    max_fdr: MaxFdr = None,
    assigning: dict[str, Any],
    thresholds: Thresholds = None,
    reading: Any,
) -> None:
    """Estimate from the pairs that came back after `export`."""
    from fdrbench.harness.offline import import_pairs

    check_outputs(out, max_fdr)
    deliver(import_pairs(a, b, pairs, key, truth, thresholds=thresholds, reading=reading, **assigning), out, max_fdr)
