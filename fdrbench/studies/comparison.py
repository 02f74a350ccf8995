"""Compare linkers, synthesisers and designs on the same decoys."""

from dataclasses import dataclass

import pandas as pd

from fdrbench.report.charts import Chart
from fdrbench.results.folder import Content
from fdrbench.studies import tables, tidy
from fdrbench.studies.charts import comparison_charts
from fdrbench.studies.execution import executor
from fdrbench.studies.findings import Findings, summarise
from fdrbench.studies.plan import plan
from fdrbench.studies.study import StudyLike, read_study
from fdrbench.wording import percent


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Findings):
    """Every run of a study, side by side."""

    kind = "comparison"

    #: Each repeat's counts and estimates.
    repeats: pd.DataFrame
    #: `linker` minus `versus`, with paired 95% intervals.
    differences: pd.DataFrame

    def table(self) -> tables.Table:
        """The table for a paper: true FDR, each estimator's bias and condition 3, or the estimates if unlabelled."""
        return tables.paper_table(self.runs)

    def estimates_table(self) -> tables.Table:
        return tables.estimates_table(self.runs)

    def differences_table(self) -> tables.Table:
        return tables.differences_table(self.differences)

    def costs_table(self) -> tables.Table:
        return tables.costs_table(self.runs)

    def charts(self) -> dict[str, Chart]:
        return comparison_charts(self.runs, self.curves)

    def __repr__(self) -> str:
        verdicts = ", ".join(f"{count:,} {level}" for level, count in self.runs["verdict"].value_counts().items())
        fdr, names = self.runs["fdr"].dropna(), tidy.names_of(self.runs)
        if len(fdr) < 2:
            return f"Verdicts: {verdicts}."
        low, high = (f"{percent(fdr[run])} ({names[run]})" for run in (fdr.idxmin(), fdr.idxmax()))
        return f"Over {len(self.runs):,} runs, the estimated FDR goes from {low} to {high}. Verdicts: {verdicts}."

    def _exports(self) -> dict[str, Content]:
        table = self.table()
        return {"table.csv": tables.paper_figures(self.runs), "table.md": table.markdown(), "table.tex": table.latex()}


def compare(
    study: StudyLike,
    workers: int = 1,
    scheduler: str | None = None,
    progress: bool | None = None,
    *,
    resume: bool = False,
) -> Comparison:
    """Run a study's data sets x linkers x synthesisers. A run that fails is recorded in `failures`.

    `study` is a TOML file or a dictionary, and `scheduler` is the address of a Dask scheduler.
    """
    study = read_study(study)
    with executor(study, workers, scheduler, progress, resume) as execute:
        outcomes = execute(plan(study))
    return Comparison(
        summarise(study, outcomes),
        runs=tidy.runs_table(outcomes),
        curves=tidy.stacked(outcomes, lambda result: result.scan),
        repeats=tidy.stacked(outcomes, lambda result: result.repeats),
        differences=tidy.differences_table(outcomes),
    )
