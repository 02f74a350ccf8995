"""The inside of a study's worker process. Numerical libraries are imported only after their threads are limited."""

import os
import pickle
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from fdrbench.core.errors import FdrbenchError

if TYPE_CHECKING:
    from fdrbench.core.files import Files
    from fdrbench.inputs.truth import Truth
    from fdrbench.results.result import Result

_THREAD_LIMITS = (
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "POLARS_MAX_THREADS",
    "LOKY_MAX_CPU_COUNT",
    "SLURM_CPUS_ON_NODE",  # The only limit that DuckDB takes from its environment.
)
_SAMPLING_SECONDS = 0.1


class StudyProcess:
    """Makes estimates, and notes their time and memory."""

    def start(self, folder: Path, threads: int) -> None:
        for name in _THREAD_LIMITS:
            given = os.environ.get(name, "")
            os.environ[name] = str(min(int(given), threads) if given.isdigit() and int(given) else threads)
        sys.path[:] = [str(folder), *(place or str(Path.cwd()) for place in sys.path), str(Path.cwd())]
        with suppress(FileNotFoundError):  # On a cluster, the study's folder need not exist.
            os.chdir(folder)
        self._peak = 0
        threading.Thread(target=self._track_memory, daemon=True).start()

    def warm_up(self, files: Files) -> None:
        """Load fdrbench's own libraries and compiled loops, so that the first run is not charged for them."""
        from fdrbench.harness.estimating import estimate_files
        from fdrbench.harness.settings import Settings

        with suppress(FdrbenchError):
            estimate_files(files, None, Settings.model_construct(repeats=1), progress=False)

    def estimate(self, files: Files, truth: Truth | None, pickled_settings: bytes) -> Result:
        """The result without its links, which a study has no use for."""
        from fdrbench.harness.estimating import estimate_files

        settings = pickle.loads(pickled_settings)
        self._peak, started = _memory(), time.perf_counter()
        result = estimate_files(files, truth, settings, progress=False)
        result.summary.update({"seconds": time.perf_counter() - started, "peak_mb": max(self._peak, _memory()) / 2**20})
        return replace(result, links=result.links.iloc[:0])

    def _track_memory(self) -> None:
        while True:
            self._peak = max(_memory(), self._peak)
            time.sleep(_SAMPLING_SECONDS)


def _memory() -> int:
    """Resident bytes of this process and of those that it started."""
    total, process = 0, psutil.Process()
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.Error):
            total += member.memory_info().rss
    return total
