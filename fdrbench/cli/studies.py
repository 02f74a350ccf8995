"""The commands that compare, tune and check."""

import typer

app = typer.Typer()
