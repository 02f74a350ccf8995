"""The `fdrbench` command. Commands import what they need when they run, which keeps `--help` quick."""

import io
import signal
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
    # Temporary copies of records are then cleared away, as after Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows has a code page that lacks most letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="fdrbench")
    except FdrbenchError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(error.exit_code)
    except MemoryError:
        typer.echo("Error: The memory ran out; use stricter blocking, or split both files by a field.", err=True)
        sys.exit(FdrbenchError.exit_code)
