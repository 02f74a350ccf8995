"""The commands that link names at scale."""

import typer

app = typer.Typer()
