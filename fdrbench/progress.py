"""Progress bars, shown only where a person is watching."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def track(steps: Iterable[T], description: str, total: int, show: bool | None = None) -> Iterable[T]:
    """Yield the steps under a bar on standard error. By default there is a bar only on a terminal."""
    if not (sys.stderr.isatty() if show is None else show):
        return steps
    from rich.console import Console
    from rich.progress import track as rich_track

    return rich_track(steps, description, total, console=Console(stderr=True), transient=True)
