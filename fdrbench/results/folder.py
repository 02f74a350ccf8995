"""Folders of saved results: versioned, written atomically, and never over files that are not ours.

New files are written to a hidden folder, which one rename marks as complete. They are then moved into
place. If that is interrupted, readers take the rest from the hidden folder, and the next save finishes it.
The libraries replace one file, or a whole folder, and this one may also hold the user's own files.
"""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from operator import methodcaller
from pathlib import Path
from typing import Any
from uuid import uuid4

import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.csv
from filelock import SoftFileLock
from pydantic_core import to_json

from fdrbench.core.errors import InputError
from fdrbench.core.protection import is_protected
from fdrbench.results.spreadsheets import defused, restored

FORMAT_VERSION = 1
SUMMARY = "summary.json"
_LONGEST_WAIT = 60
_HEADER = ("format", "format_version", "kind", "files")
_PARTIAL, _COMPLETE, _LOCK, _STALE = ".fdrbench-writing", ".fdrbench-written", ".fdrbench-lock", ".stale"
#: Results replace each other. What is made from them never does, and nothing but another key replaces a key.
_RESULTS, KEY = ("estimate", "comparison", "tuning"), "a decoy key"

PathLike = str | os.PathLike[str]
#: A table, a text, or a function that writes to the path that it is given.
type Content = pd.DataFrame | str | Callable[[Path], object]


def check_destination(path: PathLike, kind: str = "estimate") -> None:
    """Refuse a destination where saving could lose anything but saved results. Call it before long work, too."""
    folder = Path(path)
    with _saving(folder):
        if any(place.exists() and not place.is_dir() for place in (folder, *folder.parents)):
            raise InputError(f"{folder} is a file or lies under one; choose a new or empty folder for the results.")
        if folder.exists():
            with _locked(folder):
                _check(folder, kind)


def save_folder(path: PathLike, kind: str, summary: Mapping[str, Any], files: Mapping[str, Content]) -> Path:
    """Save `files` and a summary. Earlier results there are replaced, and the user's own files are kept."""
    folder = Path(path)
    check_destination(folder, kind)
    header = {"format": "fdrbench", "format_version": FORMAT_VERSION, "kind": kind, "files": {}}
    _commit(folder, header | dict(summary), files)
    return folder


def add_files(saved: SavedFolder, files: Mapping[str, Content]) -> None:
    """Add files to saved results, or renew some. They go when the results are replaced."""
    _commit(saved.path, _summary(saved.path) or {}, files)


def check_file(path: Path, mark: str) -> None:
    """Refuse to replace anything but an earlier file of the same sort, which has this text near its start."""
    with _saving(path):
        if os.path.lexists(path):
            with path.open("rb") as file:
                if is_protected(path) or mark.encode() not in file.read(500):
                    raise InputError(f"{path} is an input, or a file of your own; move it, or name another.")


def save_file(path: Path, text: str, mark: str) -> None:
    """Write one file, whole or not at all."""
    check_file(path, mark)
    with _saving(path), _draft(path.parent) as draft:
        _write(draft / path.name, text)
        (draft / path.name).replace(path)


def _write(path: Path, content: Content) -> None:
    """Write one file through to the disk. Tables become CSV, with every digit kept and no live formula."""
    if isinstance(content, pd.DataFrame):
        pyarrow.csv.write_csv(defused(pa.Table.from_pandas(content, preserve_index=False)), path)
    elif isinstance(content, str):
        path.write_text(content, encoding="utf-8")
    else:
        content(path)
    with path.open("rb+") as written:
        os.fsync(written.fileno())


class SavedFolder:
    """Saved results, opened for reading. `summary` is as it was passed to `save_folder`."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        summary = _summary(self.path)
        if summary is None:
            raise InputError(f"{self.path} holds no saved fdrbench results; give the folder that --out named.")
        if summary["format_version"] > FORMAT_VERSION:
            raise InputError(f"{self.path} was saved by a newer fdrbench; upgrade to open it.")
        self.kind: str = summary["kind"]
        self.files = list(_listed(summary))
        self.summary = {key: value for key, value in summary.items() if key not in _HEADER}

    def file(self, name: str) -> Path:
        return _current(self.path, name)

    def table(self, name: str, types: Mapping[str, str] | None = None) -> pd.DataFrame:
        """Read a saved table. `types` gives columns' Arrow types, such as "int64" or "string"."""
        options = pyarrow.csv.ConvertOptions(
            column_types=types, null_values=[""], strings_can_be_null=True, quoted_strings_can_be_null=False
        )
        lines = pyarrow.csv.ParseOptions(newlines_in_values=True)
        try:
            table = pyarrow.csv.read_csv(self.file(name), parse_options=lines, convert_options=options)
        except OSError, ValueError:
            raise InputError(f"{self.path / name} is missing or was changed; save the results afresh.") from None
        return restored(table).to_pandas()


def _commit(folder: Path, summary: Mapping[str, Any], files: Mapping[str, Content]) -> None:
    with _saving(folder), _draft(folder) as draft:
        for name, content in files.items():
            _write(draft / name, content)
        listed = summary["files"] | {name: _fingerprint(draft / name) for name in files}
        text = to_json({**summary, "files": listed}, indent=2, inf_nan_mode="null", fallback=methodcaller("tolist"))
        _write(draft / SUMMARY, text.decode() + "\n")
        with _locked(folder):
            _check(folder, summary["kind"])
            _move_into_place(folder)
            stale = _stale(folder, summary["kind"], files, listed)
            _write(draft / _STALE, json.dumps(stale))
            # Windows refuses this for a file that is open, as in Excel, and here nothing has changed yet.
            for path in filter(Path.exists, (folder / name for name in (*files, *stale, SUMMARY))):
                path.replace(path)
            draft.rename(folder / _COMPLETE)
            _move_into_place(folder)


def _check(folder: Path, kind: str) -> None:
    summary = _summary(folder)
    if summary is None and any(not entry.name.startswith((".fdrbench-", ".DS_Store")) for entry in folder.glob("*")):
        raise InputError(f"{folder} holds files that are not fdrbench results; choose a new or empty folder.")
    earlier = summary["kind"] if summary else kind
    if earlier != kind and (earlier == KEY or (earlier in _RESULTS and kind not in (*_RESULTS, "links"))):
        held = {KEY: KEY, "estimate": "an estimate"}.get(earlier, f"a {earlier}")
        raise InputError(f"{folder} holds {held}, which this would replace; choose a folder of its own.")
    for name, saved in _listed(summary).items():
        if _current(folder, name).exists() and _fingerprint(_current(folder, name)) != saved:
            raise InputError(f"{folder / name} was edited after it was saved; move it, or save elsewhere.")


def _stale(folder: Path, kind: str, written: Collection[str], kept: Collection[str]) -> list[str]:
    """The earlier files to clear away. Folders of other kinds, such as simulated files, hold what people link."""
    earlier = _summary(folder) or {"kind": None, "files": {}}
    for name in written:
        if os.path.lexists(folder / name) and (name not in _listed(earlier) or is_protected(folder / name)):
            raise InputError(f"{folder / name} is an input, or a file of your own; move it, or save elsewhere.")
    cleared = _listed(earlier) if earlier["kind"] in (kind, *_RESULTS) else {}
    return [name for name in cleared if name not in kept and not is_protected(folder / name)]


@contextmanager
def _draft(folder: Path) -> Iterator[Path]:
    """A hidden folder for one save. Those of processes that have ended are cleared away."""
    for other in folder.glob(f"{_PARTIAL}*"):
        owner = other.name.removeprefix(_PARTIAL).partition("-")[0]
        if not (owner.isdigit() and psutil.pid_exists(int(owner))):
            shutil.rmtree(other, ignore_errors=True)
    draft = folder / f"{_PARTIAL}{os.getpid()}-{uuid4().hex}"
    try:
        # On Windows, files keep the rights of the folder that they were made in.
        draft.mkdir(0o777 if sys.platform == "win32" else 0o700, parents=True)
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _locked(folder: Path) -> SoftFileLock:
    """One save at a time. This sort of lock leaves no file behind, and is broken if its owner has ended."""
    return SoftFileLock(folder / _LOCK, timeout=_LONGEST_WAIT)


@contextmanager
def _saving(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot save to {folder}: {error.strerror or error}. Earlier results are whole.") from None


def _fingerprint(path: Path) -> str | None:
    """The hash of a file that people may edit, as they do a review sheet."""
    if path.suffix not in (".csv", ".xlsx"):
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _current(folder: Path, name: str) -> Path:
    pending = folder / _COMPLETE / name
    return pending if pending.exists() else folder / name


def _summary(folder: Path) -> dict[str, Any] | None:
    try:
        summary = json.loads(_current(folder, SUMMARY).read_bytes())
    except OSError, ValueError:
        return None
    ours = isinstance(summary, dict) and summary.get("format") == "fdrbench" and summary.keys() >= set(_HEADER)
    return summary if ours else None


def _listed(summary: Mapping[str, Any] | None) -> dict[str, str | None]:
    return {Path(name).name: saved for name, saved in summary["files"].items()} if summary else {}


def _move_into_place(folder: Path) -> None:
    pending = folder / _COMPLETE
    if not pending.is_dir():
        return
    if (pending / _STALE).exists():
        for name in json.loads((pending / _STALE).read_bytes()):
            (folder / Path(name).name).unlink(missing_ok=True)
        (pending / _STALE).unlink()
    for file in sorted(pending.iterdir(), key=lambda file: file.name == SUMMARY):
        file.replace(folder / file.name)
    pending.rmdir()
