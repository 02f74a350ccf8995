"""The files that this process has read as inputs. No save replaces or removes one.

A result does not know where its records came from, and a save may come long after the reading, so the process
remembers. This is the only state that one call leaves for the next.
"""

from pathlib import Path

_inputs: set[tuple[int, int, int]] = set()


def protect(path: Path) -> None:
    _inputs.add(_identity(path))


def is_protected(path: Path) -> bool:
    return path.exists() and _identity(path) in _inputs


def _identity(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_mtime_ns
