"""The commands that make their own labelled files."""

from pathlib import Path
from typing import Annotated

import typer

from fdrbench.cli.options import MaxFdr, Out, Seed, key_values
from fdrbench.cli.printing import check_outputs, deliver, quoted

app = typer.Typer()


@app.command()
def demo(out: Out = None, max_fdr: MaxFdr = None, seed: Seed = 0) -> None:
    """Estimate the FDR on two generated files, and check it against their labels."""
    import fdrbench
    from fdrbench.datasets.demo import demo_files

    check_outputs(out, max_fdr)
    files = demo_files(seed)
    typer.echo(
        f"Linking two simulated files of {len(files.a):,} and {len(files.b):,} people on "
        f"{', '.join(field.name for field in files.fields)}.\n"
        "The false discovery rate (FDR) is the share of links that join two different people."
    )
    deliver(fdrbench.estimate(files.a, files.b, files.fields, truth="id", seed=seed), out, max_fdr)


@app.command()
def simulate(
    out: Annotated[Path, typer.Option(help="The folder for a.csv, b.csv and truth.csv.")],
    preset: Annotated[str, typer.Option(help="weak, names, nltcs, registry, perinatal or mexico.")] = "names",
    size_a: Annotated[int | None, typer.Option(help="Records in A. [default: 4000]")] = None,
    size_b: Annotated[int | None, typer.Option(help="Records in B. [default: 5000]")] = None,
    overlap: Annotated[float | None, typer.Option(help="The share of the smaller file that is in both.")] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(
            help="NAME=VALUE for power, dependence, errors, missing, moves, households, twins, duplicates, "
            "drift, selection, rows_a, rows_b, identifiers, placeholders, relatives, successors, partial_dates or "
            "coordinates. Repeat for more."
        ),
    ] = None,
    seed: Seed = 0,
) -> None:
    """Write two labelled files."""
    import fdrbench
    from fdrbench.results.folder import save_folder

    check_outputs(out, None, "simulated files")
    named = {"size_a": size_a, "size_b": size_b, "overlap": overlap, "seed": seed}
    settings = {name: value for name, value in named.items() if value is not None} | key_values(option)
    files = fdrbench.simulate(preset, **settings)
    fields = ",".join(map(str, files.fields))
    tables = {"a.csv": files.a, "b.csv": files.b, "truth.csv": files.truth}
    save_folder(out, "simulated files", {"preset": preset, "settings": settings, "fields": fields}, tables)
    typer.echo(f"Saved {len(files.a):,} and {len(files.b):,} records with {len(files.truth):,} true pairs. Try:")
    typer.echo(f"fdrbench estimate {quoted(out / 'a.csv', out / 'b.csv', '--fields', fields)} --truth id")
