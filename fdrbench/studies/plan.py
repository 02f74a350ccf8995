"""From a study to its runs: one for each case, linker, synthesiser and design."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import chdir, suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

from fdrbench.core.errors import InputError, PluginError, raise_together
from fdrbench.harness.settings import Settings
from fdrbench.plugins.registry import make_linker, make_synthesiser
from fdrbench.report.runs import IDENTITY, WHOLE
from fdrbench.results.result import Result
from fdrbench.studies.cases import Case, load_cases
from fdrbench.studies.study import Study


@dataclass(frozen=True)
class Run:
    """One estimate to make. `linker` and `synthesiser` are labels."""

    case: Case
    linker: str
    synthesiser: str
    settings: Settings

    @property
    def identity(self) -> dict[str, Any]:
        case, settings = self.case, self.settings
        values = case.data, case.subgroup, self.linker, self.synthesiser, settings.decoy_ratio, settings.decoy_file
        return dict(zip(IDENTITY, values, strict=True))

    @property
    def name(self) -> str:
        """The identity as one line, without the parts that are at their defaults."""
        usual = Settings.model_construct().describe() | {"subgroup": WHOLE, "linker": None}
        return " / ".join(str(value) for key, value in self.identity.items() if value != usual.get(key))


@dataclass(frozen=True)
class Outcome:
    """A run's result, without its links, or the reason why it has none."""

    run: Run
    result: Result | None = None
    error: str | None = None
    #: Whether the result came from the store.
    reused: bool = False


def plan(study: Study) -> list[Run]:
    """Read the data and list the runs. Mistakes in the study are refused here, before any work."""
    synthesisers = [
        (label, {"synthesiser": choice.name, "synthesiser_options": options})
        for choice in study.synthesisers
        for label, options in choice.variants()
    ]
    shared: dict[str, Any] = {"repeats": study.repeats, "seed": study.seed}
    runs = [
        Run(case, linker, synthesiser, Settings(**linking, **decoys, **shared, decoy_ratio=ratio, decoy_file=file))
        for case, (linker, linking), (synthesiser, decoys), ratio, file in product(
            load_cases(study), _linkers(study), synthesisers, study.decoy_ratio, study.decoy_file
        )
    ]
    if twins := [name for name, count in Counter(run.name for run in runs).items() if count > 1]:
        raise InputError(f"Two runs are both called {twins[0]!r}; remove one, or give it another name or label.")
    with chdir(study.folder):
        problems = [problem for run in runs if run.case.subgroup == WHOLE for problem in _problems(run)]
    raise_together(list(dict.fromkeys(problems)))
    return runs


def _linkers(study: Study) -> Iterator[tuple[str, dict[str, Any]]]:
    for choice in study.linkers:
        threshold = study.threshold if choice.threshold is None else choice.threshold
        for (label, options), one_to_one in product(choice.variants(), choice.one_to_one):
            if len(choice.one_to_one) > 1 and one_to_one is not None:
                label += " one-to-one" if one_to_one else " many-to-many"
            linking = {"linker": choice.name, "linker_options": options, "one_to_one": one_to_one}
            yield (
                label,
                linking | {"assignment": choice.assignment, "thresholds": None if threshold is None else [threshold]},
            )


def _problems(run: Run) -> Iterator[str]:
    """Unknown plugins and options. Users' own code is left for the workers, and so is a plugin that is broken."""
    settings = run.settings
    plugins: list[tuple[Callable[..., object], Any, dict[str, Any]]] = [
        (make_linker, settings.linker, settings.linker_options),
        (make_synthesiser, settings.synthesiser, settings.synthesiser_options),
    ]
    for make, name, options in plugins:
        if not (isinstance(name, str) and ":" in name):
            try:
                with suppress(PluginError):
                    make(name, run.case.files.fields, options, settings.seed)
            except InputError as error:
                yield str(error)
