"""Where jobs run: on this machine's cores, or on a Dask cluster.

Either way they run in a process of their own. A linker that crashes, hangs or is killed for its memory then costs
one run. The process also imports users' code afresh, has its share of the cores, and can be measured.
In joblib's pool, one crash or time limit would end every job.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue

import joblib

from fdrbench.core.errors import FdrbenchError, InputError
from fdrbench.core.files import Files
from fdrbench.inputs.truth import Truth
from fdrbench.plugins.worker import Worker
from fdrbench.results.result import Result
from fdrbench.studies.process import StudyProcess

_FEW = 100


@dataclass(frozen=True)
class Job:
    """A run, as it travels."""

    linker: str
    files: Files
    truth: Truth | None
    #: Pickled, so that nothing but the job's own process imports the code that they refer to.
    settings: bytes
    folder: Path
    time_limit: float | None


#: Does jobs, and yields each one's position with its result or its reason for failing, as they finish.
Backend = Callable[[Sequence[Job]], Iterator[tuple[int, Result | str]]]


class _Slot:
    """One process at a time. Each linker gets a new one, so that none is charged for another's imports."""

    def __init__(self, threads: int) -> None:
        self._threads, self._linker = threads, ""
        self._worker: Worker | None = None

    def do(self, job: Job) -> Result | str:
        try:
            if self._worker is None or not self._worker.stop.alive or job.linker != self._linker:
                self.close()
                self._worker, self._linker = Worker(StudyProcess(), "The run"), job.linker
                self._worker.call("start", job.folder, self._threads)
                self._worker.call("warm_up", Files(job.files.a[:_FEW], job.files.b[:_FEW], job.files.fields))
            return self._worker.call("estimate", job.files, job.truth, job.settings, time_limit=job.time_limit)
        except FdrbenchError as error:
            return str(error)
        except Exception as error:  # noqa: BLE001 (its message could quote a record)
            return f"The run stopped with {type(error).__name__}; run `estimate` with its settings to see where."

    def close(self) -> None:
        if self._worker is not None:
            self._worker.stop()


@contextmanager
def local(workers: int) -> Iterator[Backend]:
    """Worker processes that share out the cores."""
    slots = [_Slot(max(1, joblib.cpu_count() // workers)) for _ in range(workers)]
    idle: SimpleQueue[_Slot] = SimpleQueue()
    for slot in slots:
        idle.put(slot)

    def do(job: Job) -> Result | str:
        slot = idle.get()
        try:
            return slot.do(job)
        finally:
            idle.put(slot)

    def do_all(jobs: Sequence[Job]) -> Iterator[tuple[int, Result | str]]:
        futures = {threads.submit(do, job): position for position, job in enumerate(jobs)}
        return ((futures[future], future.result()) for future in as_completed(futures))

    threads = ThreadPoolExecutor(workers)
    try:
        yield do_all
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for slot in slots:
            slot.close()


@contextmanager
def cluster(address: str) -> Iterator[Backend]:
    """The workers of a Dask scheduler, which gives a lost worker's jobs to the others."""
    try:
        import distributed
    except ImportError:
        raise InputError('A scheduler needs Dask; run: pip install "dask[distributed]"') from None
    try:
        distributed.comm.get_address_host_port(address)  # A client takes a minute to give up on a malformed one.
        client = distributed.Client(address, set_as_default=False)
    except OSError, ValueError:
        raise InputError(
            f"No Dask scheduler answers at {address}; start one, and give it as tcp://HOST:PORT."
        ) from None

    def do_all(jobs: Sequence[Job]) -> Iterator[tuple[int, Result | str]]:
        futures = {client.submit(_do_once, job, pure=False): position for position, job in enumerate(jobs)}
        for future in distributed.as_completed(futures, loop=client.loop):
            if future.status == "finished":
                yield futures[future], future.result()
            else:
                cause = "it was cancelled" if future.cancelled() else repr(future.exception())
                yield futures[future], f"The cluster could not finish the run: {cause}."

    with client:
        yield do_all


def _do_once(job: Job) -> Result | str:
    """Dask's workers outlive a study and share a process between tasks, so each job still gets its own."""
    with closing(_Slot(threads=1)) as slot:
        return slot.do(job)
