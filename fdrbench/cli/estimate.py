"""The commands `estimate`, `evaluate`, `link` and `rehearse`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from fdrbench.cli.options import (
    Config,
    Fields,
    FileA,
    FileB,
    MaxFdr,
    Out,
    Seed,
    Thresholds,
    Truth,
    Workers,
    assignment_group,
    decoy_group,
    linker_group,
    with_groups,
)
from fdrbench.cli.printing import check_outputs, deliver, print_table
from fdrbench.cli.reading import reading_group, required_fields
from fdrbench.core.errors import InputError

app = typer.Typer()


@app.command()
@with_groups(linking=linker_group, decoys=decoy_group, reading=reading_group)
def estimate(
    *,
    a: FileA,
    b: FileB,
    fields: Fields = None,
    config: Config = None,
    out: Out = None,
    truth: Truth = None,
    max_fdr: MaxFdr = None,
    linking: dict[str, Any],
    decoys: dict[str, Any],
    thresholds: Thresholds = None,
    precision: Annotated[
        float | None, typer.Option(help="Add repeats until the interval's half-width is this share of the FDR.")
    ] = None,
    decoy_file: Annotated[str, typer.Option(help="Which file gets the decoys: larger or smaller.")] = "larger",
    workers: Workers = 1,
    reading: Any,
) -> None:
    """Link two files and estimate how many of the links are false."""
    import fdrbench

    check_outputs(out, max_fdr)
    result = fdrbench.estimate(
        a,
        b,
        _fields(fields, config, a, b, reading, linking),
        config=config,
        truth=truth,
        thresholds=thresholds,
        precision=precision,
        decoy_file=decoy_file,
        workers=workers,
        reading=reading,
        **linking,
        **decoys,
    )
    deliver(result, out, max_fdr)


@app.command()
@with_groups(assigning=assignment_group, reading=reading_group)
def evaluate(
    *,
    a: FileA,
    b: FileB,
    pairs: Annotated[Path, typer.Option(help="The links: a_row and b_row or, with --ids, a_id and b_id.")],
    fields: Fields = None,
    score: Annotated[
        str | None, typer.Option(help="Its column of scores. [default: probability, weight or score, if there is one]")
    ] = None,
    out: Out = None,
    truth: Truth = None,
    max_fdr: MaxFdr = None,
    thresholds: Thresholds = None,
    assigning: dict[str, Any],
    seed: Seed = 0,
    reading: Any,
) -> None:
    """Estimate how many links are false in a finished table of pairs, without running its linker."""
    import fdrbench

    check_outputs(out, max_fdr)
    fields = required_fields(fields, a, b, reading)
    options = {"truth": truth, "score": score, "seed": seed, "reading": reading} | assigning
    deliver(fdrbench.evaluate(a, b, fields, pairs, thresholds, **options), out, max_fdr)


@app.command()
@with_groups(linking=linker_group, reading=reading_group)
def link(
    *,
    a: FileA,
    b: FileB,
    fields: Fields = None,
    config: Config = None,
    out: Annotated[Path | None, typer.Option(help="The folder for links.csv.")] = None,
    linking: dict[str, Any],
    reading: Any,
) -> None:
    """Link two files, with no decoys and no estimate."""
    import fdrbench
    from fdrbench.results.folder import check_destination, save_folder

    fields = _fields(fields, config, a, b, reading, linking)
    if out is None:
        raise InputError("Say where the links go, as in --out links.")
    check_destination(out, "links")
    links = fdrbench.link(a, b, fields, config=config, reading=reading, **linking)
    save_folder(out, "links", {"fields": fields, "links": len(links)}, {"links.csv": links})
    typer.echo(f"Saved {len(links):,} links to {out / 'links.csv'}.")


def _fields(fields: str | None, config: Path | None, a: Path, b: Path, reading: Any, linking: dict[str, Any]) -> str:
    from fdrbench.harness.configuration import read_configuration
    from fdrbench.plugins.registry import fields_of

    if fields is None and config is not None:
        return ",".join(read_configuration(config).fields)
    if fields is None:
        fields = ",".join(fields_of(linking.get("linker", "fs"), linking.get("linker_options"))) or None
    return required_fields(fields, a, b, reading)


@app.command()
@with_groups(linking=linker_group, decoys=decoy_group, reading=reading_group)
def rehearse(
    *,
    a: FileA,
    b: FileB,
    fields: Fields = None,
    rehearsals: Annotated[int, typer.Option(help="How many pairs of files to make.")] = 5,
    linking: dict[str, Any],
    decoys: dict[str, Any],
    reading: Any,
) -> None:
    """See how well the estimate works for your data and linker, on labelled files made to resemble yours."""
    import fdrbench
    from fdrbench.core.wording import percent

    fields = required_fields(fields, a, b, reading)
    rehearsal = fdrbench.rehearse(a, b, fields, rehearsals, reading=reading, **linking, **decoys)
    shares = ["fdr", "fdr_low", "fdr_high", "true_fdr"]
    rows = [[f"{row['links']:,}", *map(percent, row[shares])] for _, row in rehearsal.table.iterrows()]
    print_table(["links", "est. FDR", "from", "to", "true FDR"], rows)
    typer.echo(rehearsal)
