"""What a comparison and a tuning run share: tables and a summary that can be saved, loaded and shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fdrbench.report.page import render
from fdrbench.report.runs import WHOLE, names_of
from fdrbench.results.output import Reported
from fdrbench.studies.cases import Case
from fdrbench.studies.plan import Outcome
from fdrbench.studies.study import Study


@dataclass(frozen=True, repr=False, eq=False)
class StudyResult(Reported):
    """The outcome of a study."""

    #: Settings, versions, input hashes and failures. It holds no record.
    summary: dict[str, Any]
    #: One row per run.
    runs: pd.DataFrame
    #: One row per run and threshold, on a fine grid.
    curves: pd.DataFrame

    @property
    def failures(self) -> dict[str, str]:
        """The reason for each run that failed, by the run's name."""
        return self.summary["failures"]

    @property
    def doubts(self) -> dict[str, str]:
        """What the diagnostics found in each run whose estimate is doubtful."""
        doubtful = self.runs["verdict"] == "doubtful"
        return dict(zip(names_of(self.runs)[doubtful], self.runs["doubts"][doubtful], strict=True))

    def page(self) -> str:
        return render(f"report/templates/{self.kind}.html.j2", findings=self, layout="page")

    def _repr_html_(self) -> str:
        return render(f"report/templates/{self.kind}.html.j2", findings=self, layout="card")


def summarise(study: Study, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """What every study's summary holds."""
    results = [outcome.result for outcome in outcomes if outcome.result]
    cases = [outcome.run.case for outcome in outcomes]
    return {
        "settings": {"repeats": study.repeats, "seed": study.seed},
        "data": {case.data: _inputs(case) for case in cases if case.subgroup == WHOLE},
        "linkers": {outcome.run.linker: _plugin(outcome, "linker") for outcome in outcomes},
        "synthesisers": {outcome.run.synthesiser: _plugin(outcome, "synthesiser") for outcome in outcomes},
        "versions": {name: version for result in results for name, version in result.summary["versions"].items()},
        "reused": sum(outcome.reused for outcome in outcomes),
        "failures": {outcome.run.name: outcome.error for outcome in outcomes if outcome.error},
    }


def _plugin(outcome: Outcome, role: str) -> dict[str, Any]:
    settings = outcome.run.settings.describe()
    return {"name": settings[role], "options": settings[f"{role}_options"]}


def _inputs(case: Case) -> dict[str, Any]:
    files = {side: {key: file[key] for key in ("records", "sha256")} for side, file in case.files.describe().items()}
    return {"fields": list(map(str, case.fields))} | files
