"""Finished runs, kept under a hash of what decides them. A stored run holds counts and scores, and no record."""

import json
import shutil
import sys
import warnings
from dataclasses import fields
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import cloudpickle
import joblib
import pandas as pd

from fdrbench.errors import InputError
from fdrbench.results.folder import SavedFolder, save_folder
from fdrbench.results.result import Result
from fdrbench.studies.plan import Run
from fdrbench.studies.sources import digest, installed

_TABLES = [field.name for field in fields(Result) if field.name != "summary"]


class Store:
    """The runs kept in `path`, for a study whose own files are in `folder`."""

    def __init__(self, path: Path, folder: Path) -> None:
        self._path, self._folder = path, folder
        self._digest, self._installed = cache(digest), cache(installed)

    def get(self, run: Run) -> Result | None:
        """The stored result, unless it is damaged or something that it drew on has changed."""
        try:
            saved = SavedFolder(self._place(run))
            sources = saved.summary["sources"]
            if any(self._digest(self._folder / name) != was for name, was in sources["files"].items()) or any(
                self._installed(package) != was for package, was in sources["packages"].items()
            ):
                return None
            tables = {name: pd.read_parquet(saved.file(f"{name}.parquet")) for name in _TABLES}
        except (InputError, OSError, ValueError):
            return None
        return Result(**tables, summary=saved.summary)

    def put(self, run: Run, result: Result) -> None:
        """Store a result. Failing to is no reason to lose it, or the rest of the study."""
        place = self._place(run)
        shutil.rmtree(place, ignore_errors=True)
        tables = {f"{name}.parquet": getattr(result, name).to_parquet for name in _TABLES}
        try:
            if not self._path.exists():
                self._path.mkdir(parents=True, exist_ok=True)
                (self._path / ".gitignore").write_text("*\n")
            save_folder(place, "a run of a study", result.summary, tables)
        except (InputError, OSError):
            warnings.warn(f"Runs cannot be stored in {self._path}, so the study could not resume.", stacklevel=1)

    def _place(self, run: Run) -> Path:
        files, settings = run.case.files, run.settings
        given = [pd.util.hash_pandas_object(side.records.astype(str)).to_numpy() for side in files.given]
        data = files.describe(), repr(files.fields), str(files.a.dtypes.tolist()), run.case.truth, given, files.people
        # Pickling covers a function from a notebook or a closure, with the values that it refers to.
        choices = json.dumps(dict(settings), default=lambda value: cloudpickle.dumps(value).hex())
        origins = [self._origin(plugin) for plugin in (settings.linker, settings.synthesiser)]
        return self._path / joblib.hash([data, choices, origins, sys.version], "sha1")

    def _origin(self, plugin: Any) -> str:
        """A hash of the module that a plugin's name leads to now, which need not be the one that it led to before."""
        module = plugin.partition(":")[0] if isinstance(plugin, str) else getattr(plugin, "__module__", None) or ""
        found = PathFinder.find_spec(module.partition(".")[0], [str(self._folder), *sys.path, str(Path.cwd())])
        return self._digest(Path(found.origin)) if found and found.origin else ""
