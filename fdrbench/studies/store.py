"""Finished runs, kept under a hash of what decides them. A stored run holds counts and scores, and no record.

Nobody can tell what another's code reads, so its runs are reused only when the user asks to resume.
"""

import json
import shutil
import sys
import warnings
from dataclasses import fields
from functools import cache
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from typing import cast

import cloudpickle
import joblib
import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.estimator.summary import Summary
from fdrbench.results.folder import SavedFolder, save_folder
from fdrbench.results.result import Result
from fdrbench.studies.plan import Run

_TABLES = [field.name for field in fields(Result) if field.type is pd.DataFrame]
#: The plugins that run no code but ours, and read nothing but their frames.
_OURS = ("fs", "bipartite", "exact", "cart", "marginal", "arf")


class Store:
    """The runs kept in `path`. Unless it is to `resume`, it forgets those that others' code made."""

    def __init__(self, path: Path, resume: bool) -> None:
        self._path, self._resumable = path, path / "fdrbench-to-resume"
        if not resume:
            shutil.rmtree(self._resumable, ignore_errors=True)

    def get(self, run: Run) -> Result | None:
        """The stored result, unless it is damaged."""
        try:
            saved = SavedFolder(self._place(run))
            tables = {name: pd.read_parquet(saved.file(f"{name}.parquet")) for name in _TABLES}
        except InputError, OSError, ValueError:
            return None
        return Result(**tables, summary=cast(Summary, saved.summary))

    def put(self, run: Run, result: Result) -> None:
        """Store a result. Failing to is no reason to lose it, or the rest of the study."""
        tables = {f"{name}.parquet": getattr(result, name).to_parquet for name in _TABLES}
        try:
            if not self._path.exists():
                self._path.mkdir(parents=True, exist_ok=True)
                (self._path / ".gitignore").write_text("*\n")
            save_folder(self._place(run), "a run of a study", result.summary, tables)
        except InputError, OSError:
            warnings.warn(f"Runs cannot be stored in {self._path}, so the study could not resume.", stacklevel=1)

    def _place(self, run: Run) -> Path:
        files, settings = run.case.files, run.settings
        given = [pd.util.hash_pandas_object(side.records.astype(str)).to_numpy() for side in files.given]
        data = files.describe(), repr(files.fields), str(files.a.dtypes.tolist()), run.case.truth, given, files.people
        # Pickling covers a function from a notebook or a closure, with the values that it refers to.
        choices = json.dumps(dict(settings), default=lambda value: cloudpickle.dumps(value).hex())
        ours = settings.linker in _OURS and settings.synthesiser in _OURS
        return (self._path if ours else self._resumable) / joblib.hash([data, choices, _installation()], "sha1")


@cache
def _installation() -> str:
    """A hash of Python, of every package's version, and of our own source, which may change under one version."""
    packages = ("fdrbench", "fdrbench_adapters", "fdrbench_synthesisers")
    folders = [Path(spec.origin).parent for spec in map(find_spec, packages) if spec and spec.origin]
    source = [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py"))]
    return joblib.hash([sys.version, sorted({f"{each.name} {each.version}" for each in distributions()}), source])
