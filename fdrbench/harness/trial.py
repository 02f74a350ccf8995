"""One decoy-free linkage, and one augmented linkage per repeat."""

from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any

from fdrbench.core.files import Files
from fdrbench.core.limits import refuse_past_limit
from fdrbench.core.links import Links, Repeat, Scale
from fdrbench.core.progress import track
from fdrbench.harness.decoys import DecoySource, Draw
from fdrbench.harness.linking import Linking
from fdrbench.harness.settings import Settings
from fdrbench.plugins.contracts import Values


@dataclass(frozen=True)
class Trial:
    """What the linker returned, as plain data: all that an estimate is made from."""

    files: Files
    scale: Scale
    #: The decoy-free links, best first.
    base: Links
    draws: tuple[Draw, ...] = ()
    runs: tuple[Repeat, ...] = ()
    #: What the linker says that it fitted in the decoy-free run.
    model: dict[str, Any] = field(default_factory=dict)
    #: The time that the decoy-free linkage took.
    seconds: float | None = None
    #: The form in which the linker saw the values.
    values: Values = "given"

    def __post_init__(self) -> None:
        remedy = "raise its lowest score, block on more fields, or ask for one-to-one links"
        refuse_past_limit(len(self.base), "The linker returned", remedy)

    @property
    def decoys_per_run(self) -> int:
        return len(self.draws[0].records) if self.draws else 0


class Runner:
    """Builds the plugins, which checks their options, and then runs them."""

    def __init__(self, files: Files, settings: Settings, progress: bool | None = None) -> None:
        self.linking, self.decoys = Linking(files, settings), DecoySource(files, settings)
        self._files, self._workers, self._progress = files, settings.workers, progress

    def start(self) -> Trial:
        """Link the real files."""
        started = perf_counter()
        base = self.linking.run().best_first()
        seconds = perf_counter() - started
        model, values = self.linking.linker.describe(), self.linking.values
        return Trial(self._files, self.linking.scale, base, model=model, seconds=seconds, values=values)

    def extend(self, trial: Trial, repeats: int) -> Trial:
        """Add repeats until the trial has `repeats` of them."""
        draws = [self.decoys.draw(repeat) for repeat in range(len(trial.draws), repeats)]
        if self._workers == 1:
            runs = map(self.linking.run, draws)
        else:
            from joblib import Parallel, delayed

            runs = Parallel(self._workers, return_as="generator")(map(delayed(self.linking.run), draws))
        finished = track(
            (Repeat.of(run, trial.base) for run in runs), "Linking with decoys", len(draws), self._progress
        )
        return replace(trial, draws=(*trial.draws, *draws), runs=(*trial.runs, *finished))
