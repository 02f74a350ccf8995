"""The `fdrbench` command. Commands import what they need when they run, which keeps `--help` quick."""

import io
import signal
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from fdrbench import __version__
from fdrbench.cli import analysis, audit, datasets, estimate, files, names, plugins, simulate, studies
from fdrbench.core.errors import FdrbenchError
from fdrbench.core.garbage import collect_less

_JOBS = {
    "Start": ("demo", "profile", "simulate", "datasets", "plugins"),
    "Estimate": ("estimate", "evaluate", "link", "rehearse", "export", "import"),
    "Review links": ("audit", "with-audit", "with-labels", "review", "merge"),
    "Use the result": ("report", "analyse"),
    "Run studies": ("compare", "tune", "check"),
    "Link Spanish names": ("clean", "blocking", "supervise"),
}


class _ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for job, commands in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name, self.commands[name].get_short_help_str(200)) for name in commands])


app = typer.Typer(
    cls=_ByJob,
    help="Estimate how many of a record linkage's links are false, without labels. Start with: fdrbench demo",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Rich tracebacks would print local variables, which hold records.
    pretty_exceptions_enable=False,
)
for module in (simulate, datasets, estimate, studies, analysis, audit, files, plugins, names):
    app.add_typer(module.app)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"fdrbench {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None: ...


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
