"""Carry out runs: reuse the stored ones, do the rest, and store each as it finishes."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import cloudpickle

from fdrbench.core.errors import InputError
from fdrbench.core.progress import track
from fdrbench.plugins.registry import name_of
from fdrbench.studies.backends import Job, cluster, local
from fdrbench.studies.plan import Outcome, Run
from fdrbench.studies.store import Store
from fdrbench.studies.study import Study

Execute = Callable[[Sequence[Run]], list[Outcome]]


@contextmanager
def executor(
    study: Study, workers: int, scheduler: str | None, progress: bool | None, resume: bool = False
) -> Iterator[Execute]:
    """A function from runs to their outcomes, in the same order. Its workers last until the block ends."""
    if workers < 1:
        raise InputError(f"The number of workers must be at least 1, not {workers}.")
    store = Store(study.folder / study.store, resume) if study.store else None

    def execute(runs: Sequence[Run]) -> list[Outcome]:
        jobs = [_job(run, study) for run in runs]
        stored = [store.get(run) if store else None for run in runs]
        outcomes = [Outcome(run, result, reused=True) for run, result in zip(runs, stored, strict=True)]
        # One linker at a time saves restarts, and large jobs first leave no worker idle at the end.
        waiting = sorted(
            (position for position, result in enumerate(stored) if result is None),
            key=lambda position: (jobs[position].linker, -len(jobs[position].files.large)),
        )
        finished = backend([jobs[position] for position in waiting])
        for turn, result in track(finished, "Running the study", len(waiting), progress):
            run = runs[waiting[turn]]
            outcomes[waiting[turn]] = Outcome(run, error=result) if isinstance(result, str) else Outcome(run, result)
            if store and not isinstance(result, str):
                store.put(run, result)
        return outcomes

    with local(workers) if scheduler is None else cluster(scheduler) as backend:
        yield execute


def _job(run: Run, study: Study) -> Job:
    try:
        settings = cloudpickle.dumps(run.settings)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"The run {run.name!r} cannot be sent to a worker: {error}. Open connections inside the function."
        ) from None
    return Job(name_of(run.settings.linker), run.case.files, run.case.truth, settings, study.folder, study.time_limit)
