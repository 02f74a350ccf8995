"""The code and files that a run drew on, so that its stored result can be refused once any of them changes.

A linker may import helpers, unpickle a model or start a script, and none of that shows in its name. So the
process that runs it watches what it imports, opens and starts.
"""

# os.path accepts any text, where Path refuses what is too long to be a file's name.
# ruff: noqa: PTH100, PTH113

import hashlib
import os
import re
import shlex
import sys
import sysconfig
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, TypedDict

# Installed packages are known by their records, and the rest of these are not the user's.
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_NOT_USERS = re.compile(
    r"^/(proc|sys|etc)/|[/\\]((site|dist)-packages|__pycache__)[/\\]|\.(egg|dist)-info[/\\]|\.nb[ic]$"
)
_LONGEST_SCRIPT = 200_000
_R = "the packages of R"


class Sources(TypedDict):
    """Hashes of files and of packages. Paths under the study's folder are relative to it."""

    files: dict[str, str]
    packages: dict[str, str | None]


class Watcher:
    """Notes what this process uses from now on. It cannot be removed, so it belongs in a worker."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._started = folder, time.time()
        self._read: set[str] = set()
        self._commands: set[str] = set()
        self._installed = cache(installed)
        sys.addaudithook(self._hear)

    def sources(self, options: Any) -> Sources:
        """Everything used so far, and the files that `options` name, which compiled code could open unheard."""
        modules = {name: vars(module).get("__file__") for name, module in _modules()}
        used = {*self._read, *_mentioned([*self._commands, *_words(options)]), *filter(None, modules.values())}
        files = {}
        for name in used:
            if not (name.startswith(_STANDARD_LIBRARY) or _NOT_USERS.search(name)) and os.path.isfile(name):
                path = self._folder / name
                key = path.relative_to(self._folder) if path.is_relative_to(self._folder) else path
                # After a change in mid-run, nobody knows which version was used.
                files[str(key)] = digest(path) if path.stat().st_mtime < self._started else "changed"
        packages = {package for name in modules for package in _packages().get(name, ())}
        packages |= {_R} if "fdrbench.plugins.r" in modules else set()
        return {"files": files, "packages": {package: self._installed(package) for package in sorted(packages)}}

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & os.O_WRONLY:
            self._read.add(os.path.abspath(os.fsdecode(arguments[0])))
        elif event in ("subprocess.Popen", "os.system", "sqlite3.connect"):
            self._commands.update(_words(arguments[:2]))


def digest(path: Path) -> str:
    """A hash of a file's content. It is empty if the file cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def installed(package: str) -> str | None:
    """A package's version and a hash of its files, since users reinstall their own under one version."""
    if package == _R:
        from fdrbench.plugins.r import installed_packages

        return str(sorted(installed_packages().items()))
    try:
        found = metadata.distribution(package)
    except metadata.PackageNotFoundError:
        return None
    # Scripts, which are listed under "..", and compiled modules differ from one installation to the next.
    lines = (found.read_text("RECORD") or "").splitlines()
    code = sorted(line for line in lines if not re.search(r"^\.\.|\.pyc,|\.dist-info/", line))
    return f"{found.version} {hashlib.sha256(''.join(code).encode()).hexdigest()}"


@cache
def _packages() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def _modules() -> list[tuple[str, Any]]:
    return [(name, module) for name, module in list(sys.modules.items()) if hasattr(module, "__dict__")]


def _mentioned(words: list[str]) -> set[str]:
    """The files among these words, and those that their text names, as a script names its helpers and its model."""
    found: set[str] = set()
    while words:
        if os.path.isfile(word := words.pop()) and (name := os.path.abspath(word)) not in found:
            found.add(name)
            path = Path(name)
            if path.stat().st_size < _LONGEST_SCRIPT and "\0" not in (text := path.read_text("utf-8", "ignore")):
                tokens = set(re.findall(r"[\w./-]+", text))
                tokens |= {token.replace(".", "/") + path.suffix for token in tokens}
                words += [*tokens, *(f"{path.parent}/{token}" for token in tokens)]
    return found


def _words(value: Any) -> Iterator[str]:
    """Every text inside a value, whole and split as a shell would."""
    if isinstance(value, str | bytes | os.PathLike):
        yield (text := os.fsdecode(value))
        with suppress(ValueError):
            yield from (word.rpartition("=")[2] for word in shlex.split(text))
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _words(item)
