"""The commands about plugins."""

import typer

from fdrbench.cli.printing import print_table

app = typer.Typer()


@app.command()
def plugins() -> None:
    """List the linkers and synthesisers, and whether each is ready."""
    from fdrbench.plugins.registry import list_plugins

    rows = [[plugin.role, plugin.name, plugin.problem or "ready", plugin.summary] for plugin in list_plugins()]
    print_table(["role", "name", "status", "what it is"], rows, left=4)
