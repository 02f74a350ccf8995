"""What a comparison and a tuning run share: tables and a summary that can be saved, loaded and shown."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import pandas as pd
import pyarrow as pa

from fdrbench.report.charts import Chart
from fdrbench.results.folder import Content, PathLike, SavedFolder, save_folder
from fdrbench.studies.cases import WHOLE, Case
from fdrbench.studies.plan import Outcome
from fdrbench.studies.study import Study
from fdrbench.studies.tidy import names_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False, eq=False)
class Findings(ABC):
    """The outcome of a study. `docs/studies.md` describes each column."""

    kind: ClassVar[str]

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

    @abstractmethod
    def charts(self) -> dict[str, Chart]:
        """What the page and the figures show, by name."""

    def figures(self) -> dict[str, "Figure"]:
        """The charts as matplotlib figures."""
        from fdrbench.report.drawing import draw

        return {name: draw(chart) for name, chart in self.charts().items()}

    def page(self) -> str:
        """The report, as one offline page."""
        return self._render("page")

    def save(self, path: PathLike) -> Path:
        """Write everything to a folder that `fdrbench.load` reads."""
        tables = {f"{name}.csv": getattr(self, name) for name in self._tables()}
        types = {
            name: {column.name: str(column.type) for column in pa.Schema.from_pandas(table, preserve_index=False)}
            for name, table in tables.items()
        }
        files = tables | self._exports() | {"report.html": self.page()}
        return save_folder(path, self.kind, self.summary | {"columns": types}, files)

    @classmethod
    def from_folder(cls, saved: SavedFolder) -> Self:
        summary = dict(saved.summary)
        types = summary.pop("columns")
        return cls(summary, **{name: saved.table(f"{name}.csv", types[f"{name}.csv"]) for name in cls._tables()})

    @abstractmethod
    def _exports(self) -> dict[str, Content]:
        """Files for use elsewhere, which `load` does not need."""

    @classmethod
    def _tables(cls) -> list[str]:
        return [field.name for field in fields(cls) if field.name != "summary"]

    def _repr_html_(self) -> str:
        return self._render("card")

    def _render(self, layout: str) -> str:
        from fdrbench.report.page import render

        return render(f"report/templates/{self.kind}.html.j2", findings=self, layout=layout)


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
