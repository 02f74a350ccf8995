"""The `fdrbench` command. Commands import what they need when they run, which keeps `--help` quick."""

import sys

import typer

from fdrbench.cli import analysis, estimate, files, names, plugins, simulate, studies
from fdrbench.errors import FdrbenchError
from fdrbench.garbage import collect_less

app = typer.Typer(
    help="Estimate how many of a record linkage's links are false, without labels. Start with: fdrbench demo",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Rich tracebacks would print local variables, which hold records.
    pretty_exceptions_enable=False,
)
for module in (simulate, estimate, studies, analysis, files, plugins, names):
    app.add_typer(module.app)


def main() -> None:
    collect_less()
    try:
        app(prog_name="fdrbench")
    except FdrbenchError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(error.exit_code)
