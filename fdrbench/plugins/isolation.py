"""Stand-ins that run a plugin in a worker process, for plugins that can crash and for time limits."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Ints
from fdrbench.plugins.contracts import Linker, Plugin, Sample, Synthesiser
from fdrbench.plugins.worker import Worker


def isolated_linker(linker: Linker[Any], name: str, time_limit: float | None) -> Linker[Any]:
    """The linker itself, or a stand-in if it needs a worker."""
    if time_limit is None and not linker.isolated:
        return linker
    return _IsolatedLinker(linker, f"The linker {name!r}", time_limit)


def isolated_synthesiser(synthesiser: Synthesiser[Any], name: str, time_limit: float | None) -> Synthesiser[Any]:
    """The synthesiser itself, or a stand-in if it needs a worker."""
    if time_limit is None and not synthesiser.isolated:
        return synthesiser
    return _IsolatedSynthesiser(synthesiser, f"The synthesiser {name!r}", time_limit)


class _Isolated(Plugin[Any]):
    """Starts its worker on first use, and again after a failure or after being pickled."""

    def __init__(self, plugin: Any, label: str, time_limit: float | None) -> None:
        self.fields, self.options, self.seed = plugin.fields, plugin.options, plugin.seed
        self._plugin, self._label, self._time_limit = plugin, label, time_limit
        self._worker: Worker | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_worker": None}

    @property
    def _running(self) -> bool:
        return self._worker is not None and self._worker.stop.alive

    def _call(self, method: str, *arguments: object) -> Any:
        if self._worker is None or not self._running:
            self._worker = Worker(self._plugin, self._label)
        return self._worker.call(method, *arguments, time_limit=self._time_limit)


class _IsolatedLinker(_Isolated, Linker[Any]):
    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        return self._call("__call__", a, b)

    def new_pairs(self, a: pd.DataFrame, b: pd.DataFrame, side: Literal["a", "b"], rows: Ints) -> pd.DataFrame:
        return self._call("new_pairs", a, b, side, rows)

    def describe(self) -> dict[str, Any]:
        return self._call("describe") if self._running else {}


class _IsolatedSynthesiser(_Isolated, Synthesiser[Any]):
    def fit(self, records: pd.DataFrame) -> None:
        self._records = records
        self._call("fit", records)

    def sample(self, size: int, rng: np.random.Generator) -> Sample:
        if not self._running:
            self.fit(self._records)
        return self._call("sample", size, rng)
