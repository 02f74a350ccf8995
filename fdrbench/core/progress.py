"""Progress bars, shown only where a person is watching."""

import sys
from collections.abc import Iterable, Iterator


def track[T](steps: Iterable[T], description: str, total: int, show: bool | None = None) -> Iterator[T]:
    """Yield the steps under a bar on standard error. By default there is a bar only on a terminal."""
    if sys.stderr.isatty() if show is None else show:
        import typer

        with typer.progressbar(steps, total, description, file=sys.stderr) as bar:
            yield from bar
    else:
        yield from steps
