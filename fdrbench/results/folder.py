"""Folders of saved results: versioned, written atomically, and never over files that are not ours.

New files are written to a hidden folder, which one rename marks as complete. They are then moved into
place. If that is interrupted, readers take the rest from the hidden folder, and the next save finishes it.
"""

import json
import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from pydantic_core import to_json

from fdrbench.errors import InputError

FORMAT_VERSION = 1
SUMMARY = "summary.json"
_PARTIAL, _COMPLETE = ".fdrbench-writing", ".fdrbench-written"

PathLike = str | os.PathLike[str]
#: A table, a text, or a function that writes to the path that it is given.
Content: TypeAlias = pd.DataFrame | str | Callable[[Path], object]


def check_destination(path: PathLike) -> None:
    """Refuse a destination that holds anything but saved results. Call it before long work, too."""
    folder = Path(path)
    if any(place.exists() and not place.is_dir() for place in (folder, *folder.parents)):
        raise InputError(f"{folder} is a file or lies under one; choose a new or empty folder for the results.")
    contents = {entry.name for entry in folder.glob("*")} - {_PARTIAL, ".DS_Store"}
    if contents and _summary(folder) is None:
        raise InputError(f"{folder} holds files that are not fdrbench results; choose a new or empty folder.")


def save_folder(path: PathLike, kind: str, summary: Mapping[str, Any], files: Mapping[str, Content]) -> Path:
    """Save `files` and a summary. Earlier results there are replaced, and the user's own files are kept."""
    folder = Path(path)
    check_destination(folder)
    header = {"format": "fdrbench", "format_version": FORMAT_VERSION, "kind": kind, "files": list(files)}
    text = to_json(header | dict(summary), indent=2, inf_nan_mode="null", fallback=lambda value: value.tolist())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _move_into_place(folder)
        ours = _listed(_summary(folder))
        if foreign := [name for name in files if name not in ours and (folder / name).exists()]:
            raise InputError(f"{folder / foreign[0]} is not part of the saved results; move it, or save elsewhere.")
        shutil.rmtree(folder / _PARTIAL, ignore_errors=True)
        (folder / _PARTIAL).mkdir()
        for name, content in {**files, SUMMARY: text.decode() + "\n"}.items():
            write_file(folder / _PARTIAL / name, content)
        (folder / _PARTIAL).rename(folder / _COMPLETE)
        _move_into_place(folder)
    except OSError as error:
        raise InputError(f"Cannot save to {folder}: {error.strerror or error}. Earlier results are whole.") from None
    finally:
        shutil.rmtree(folder / _PARTIAL, ignore_errors=True)
    return folder


def write_file(path: Path, content: Content) -> None:
    """Write one file through to the disk. Tables become CSV, with every digit kept."""
    if isinstance(content, pd.DataFrame):
        pyarrow.csv.write_csv(pa.Table.from_pandas(content, preserve_index=False), path)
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
        self.files = _listed(summary)
        header = ("format", "format_version", "kind", "files")
        self.summary = {key: value for key, value in summary.items() if key not in header}

    def file(self, name: str) -> Path:
        return _current(self.path, name)

    def table(self, name: str, types: Mapping[str, str] | None = None) -> pd.DataFrame:
        """Read a saved table. `types` gives columns' Arrow types, such as "int64" or "string"."""
        options = pyarrow.csv.ConvertOptions(
            column_types=types, null_values=[""], strings_can_be_null=True, quoted_strings_can_be_null=False
        )
        lines = pyarrow.csv.ParseOptions(newlines_in_values=True)
        try:
            return pyarrow.csv.read_csv(self.file(name), parse_options=lines, convert_options=options).to_pandas()
        except (OSError, ValueError):
            raise InputError(f"{self.path / name} is missing or was changed; save the results again.") from None


def _current(folder: Path, name: str) -> Path:
    pending = folder / _COMPLETE / name
    return pending if pending.exists() else folder / name


def _summary(folder: Path) -> dict[str, Any] | None:
    return _read_summary(_current(folder, SUMMARY))


def _read_summary(path: Path) -> dict[str, Any] | None:
    try:
        summary = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return summary if isinstance(summary, dict) and summary.get("format") == "fdrbench" else None


def _listed(summary: Mapping[str, Any] | None) -> list[str]:
    return [Path(name).name for name in summary["files"]] if summary else []


def _move_into_place(folder: Path) -> None:
    pending = folder / _COMPLETE
    if not pending.is_dir():
        return
    # The summary moves last, so until then the one in place still lists the earlier files.
    for name in set(_listed(_read_summary(folder / SUMMARY))) - set(_listed(_summary(folder))):
        (folder / name).unlink(missing_ok=True)
    for file in sorted(pending.iterdir(), key=lambda file: file.name == SUMMARY):
        file.replace(folder / file.name)
    pending.rmdir()
