"""The command for the catalogue of labelled files."""

from pathlib import Path
from typing import Annotated

import typer

from fdrbench.cli.printing import check_outputs, print_table, quoted

app = typer.Typer()
_KIND = "labelled files"


@app.command()
def datasets(
    name: Annotated[str | None, typer.Argument(help="The source to download, unless it is in the cache.")] = None,
    out: Annotated[Path | None, typer.Option(help="The folder for its a.csv and b.csv.")] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Use only the cache.")] = False,
) -> None:
    """List the real labelled files for benchmarks, or get one."""
    from fdrbench.core.errors import InputError
    from fdrbench.datasets.sources import catalogue, load
    from fdrbench.results.folder import save_folder

    if name is None:
        if out is not None:
            raise InputError("Name the source to save; `fdrbench datasets` lists them.")
        rows = [[str(key), "yes" * row["cached"], row["description"]] for key, row in catalogue().iterrows()]
        print_table(["name", "cached", "what it is"], rows, left=3)
        return
    check_outputs(out, None, _KIND)
    data = load(name, download=not offline)
    typer.echo(data)
    if out is not None:
        fields = ",".join(map(str, data.fields))
        about = {"name": name, "fields": fields, "terms": data.terms, "citation": data.citation}
        save_folder(out, _KIND, about, {"a.csv": data.a, "b.csv": data.b})
        typer.echo(f"Try: fdrbench estimate {quoted(out / 'a.csv', out / 'b.csv', '--fields', fields)} --truth id")
