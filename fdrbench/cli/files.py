"""The commands that look at input files and rebuild reports."""

import typer

app = typer.Typer()
