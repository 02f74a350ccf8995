"""Compare linkers, synthesisers and designs on the same decoys."""

from dataclasses import dataclass

import pandas as pd

from fdrbench.core.glossary import documented
from fdrbench.core.wording import percent
from fdrbench.report import tables
from fdrbench.report.charts import Chart
from fdrbench.report.league import league, picks_sentence
from fdrbench.report.runs import names_of
from fdrbench.report.study_charts import comparison_charts
from fdrbench.results.output import Contents
from fdrbench.studies import tidy
from fdrbench.studies.execution import executor
from fdrbench.studies.plan import plan
from fdrbench.studies.study import StudyLike, read_study
from fdrbench.studies.study_result import StudyResult, summarise


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(StudyResult):
    """Every run of a study, side by side.

    Attributes
    ----------
    runs : DataFrame
        One row per run, with its estimate, verdict, time and memory.
    summary : dict
        Settings, versions, input hashes and failures. It holds no record.
    curves : DataFrame
        One row per run and threshold, on a fine grid.
    repeats : DataFrame
        Each repeat's counts and estimates.
    differences : DataFrame
        `linker` minus `versus`, with paired 95% intervals.

    Examples
    --------
    >>> import fdrbench
    >>> study = {"data": {"simulate": {"preset": "nltcs", "size_a": 300, "size_b": 400}}, "store": False}
    >>> print(fdrbench.compare(study).table().latex()[:15])
    \\begin{tabular}
    """

    kind = "comparison"

    repeats: pd.DataFrame
    differences: pd.DataFrame

    def table(self) -> tables.Table:
        """The table for a paper: true FDR, each estimator's bias and condition 3, or the estimates if unlabelled."""
        return tables.paper_table(self.runs)

    @property
    def league(self) -> pd.DataFrame:
        """Each run's most true links within an FDR of 1% and 5%, by the labels and by the estimate, and its best F1."""
        return league(self.runs, self.curves)

    def league_table(self) -> tables.Table:
        return tables.league_table(self.league)

    def picks(self) -> str:
        """How often the estimate alone picks a linker that the labels show to be as good as the best."""
        return picks_sentence(self.league)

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
        fdr, names = self.runs["fdr"].dropna(), names_of(self.runs)
        if len(fdr) < 2:
            return f"Verdicts: {verdicts}."
        low, high = (f"{percent(fdr[run])} ({names[run]})" for run in (fdr.idxmin(), fdr.idxmax()))
        return f"Over {len(self.runs):,} runs, the estimated FDR goes from {low} to {high}. Verdicts: {verdicts}."

    def _contents(self) -> Contents:
        (summary, files), table = super()._contents(), self.table()
        papers = {
            "table.csv": tables.paper_figures(self.runs),
            "table.md": table.markdown(),
            "table.tex": table.latex(),
            "league.csv": self.league,
            "league.md": self.league_table().markdown(),
        }
        return summary, files | papers


@documented
def compare(
    study: StudyLike,
    workers: int = 1,
    scheduler: str | None = None,
    progress: bool | None = None,
    *,
    resume: bool = False,
) -> Comparison:
    """Run a study's data sets x linkers x synthesisers, on the same decoys.

    Returns
    -------
    Comparison
        Tables and charts. A run that failed is recorded in its `failures`.

    Examples
    --------
    >>> import fdrbench
    >>> study = {"data": {"simulate": {"preset": "nltcs", "size_a": 300, "size_b": 400}}, "store": False}
    >>> fdrbench.compare(study | {"linkers": ["fs", "bipartite"]}).runs["linker"].tolist()
    ['fs', 'bipartite']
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
