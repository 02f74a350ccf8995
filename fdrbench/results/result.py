"""The result of an estimate."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from fdrbench.errors import InputError
from fdrbench.results import sentences
from fdrbench.results.charts import estimate_charts
from fdrbench.results.folder import Content, PathLike, SavedFolder, save_folder
from fdrbench.results.page import estimate_card, estimate_page
from fdrbench.results.verdict import Verdict, judge, saved_verdict
from fdrbench.stats.noise import PARTS, parts_from_interval

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TABLES = ("curve", "scan", "links", "repeats", "decoy_links")


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """An FDR curve, with the links and the counts behind it. `docs/results.md` describes each column."""

    #: One row per threshold. A link counts when its score is at or above the threshold.
    curve: pd.DataFrame
    #: The same columns on a fine grid of the links' own scores.
    scan: pd.DataFrame
    #: The links of the decoy-free run, best first.
    links: pd.DataFrame
    #: Each repeat's counts at each threshold of the curve.
    repeats: pd.DataFrame
    #: Every link to a decoy, with the number of false links that it stands for.
    decoy_links: pd.DataFrame
    #: Settings, versions, input hashes, diagnostics and the linker's model. It holds no field value.
    summary: dict[str, Any]

    @property
    def scale(self) -> str:
        """The name of the score column: "probability" or "weight"."""
        return self.summary["scale"]

    @property
    def headline(self) -> pd.Series:
        """The curve's row for probability 0.5 if there are links there, or else its first row."""
        usual = self.curve[(self.curve["threshold"] >= 0.5) & (self.curve["links"] > 0)]
        return (usual if len(usual) and self.scale == "probability" else self.curve).iloc[0]

    @property
    def verdict(self) -> Verdict:
        """Whether the headline can be trusted, and why."""
        return self.diagnose(self.headline)

    def diagnose(self, row: pd.Series) -> Verdict:
        """The verdict for a row of `curve` or `scan`."""
        diagnostics = self.summary["diagnostics"]
        # Versions up to 0.2 judged by other checks. They saved each row's level, and the checks of the headline.
        if "fields" not in diagnostics:
            return saved_verdict(row, diagnostics["checks"] if row["links"] == self.headline["links"] else None)
        return judge(row, diagnostics)

    def noise(self, row: pd.Series) -> pd.DataFrame:
        """The noise model's columns, for the links of a row of `curve` or `scan`."""
        links = self.links.iloc[: int(row["links"])]
        if "false_error" not in links:
            reach = (row["fdr_high"] - row["fdr_low"]) * row["links"] / 2
            return parts_from_interval(links["false_probability"], reach)
        return links[list(PARTS)]

    def choose(self, max_fdr: float) -> pd.Series | None:
        """The row of `scan` with the most links whose `fdr_high` is at most `max_fdr`, if there is one."""
        check_target(max_fdr)
        meeting = self.scan[self.scan["fdr_high"] <= max_fdr]
        return meeting.iloc[0] if len(meeting) else None

    def select(self, max_fdr: float) -> pd.DataFrame:
        """The largest set of links whose upper bound meets `max_fdr`.

        If no set does, the table is empty, and a warning says what is reachable.
        """
        if self.choose(max_fdr) is None:
            warnings.warn(sentences.unreachable(self.scan, max_fdr), stacklevel=2)
        return self._selected(max_fdr)

    def plot(self) -> "Figure":
        """The curve with its interval and, given labels, estimated against true FDR."""
        from fdrbench.report.drawing import draw

        return draw(*(chart for name, chart in estimate_charts(self).items() if name != "scores"))

    def save(self, path: PathLike, max_fdr: float | None = None) -> Path:
        """Write the result to a folder that `fdrbench.load` reads. `max_fdr` adds `selected.csv`."""
        tables = {f"{name}.csv": getattr(self, name) for name in _TABLES}
        types = {
            name: {column: "string" if dtype.kind == "O" else dtype.name for column, dtype in table.dtypes.items()}
            for name, table in tables.items()
        }
        files: dict[str, Content] = tables | {"report.html": estimate_page(self, max_fdr)}
        if max_fdr is not None:
            files["selected.csv"] = self._selected(max_fdr)
        return save_folder(path, "estimate", self.summary | {"max_fdr": max_fdr, "columns": types}, files)

    @classmethod
    def from_folder(cls, saved: SavedFolder) -> "Result":
        summary = {key: value for key, value in saved.summary.items() if key not in ("max_fdr", "columns")}
        tables = {name: saved.table(f"{name}.csv", saved.summary["columns"][f"{name}.csv"]) for name in _TABLES}
        return cls(**tables, summary=summary)

    def __repr__(self) -> str:
        parts = sentences.answer(self.headline, self.scale), sentences.by_person(self.headline, self.summary)
        return " ".join([*filter(None, parts), str(self.verdict)])

    def _repr_html_(self) -> str:
        return estimate_card(self)

    def _selected(self, max_fdr: float) -> pd.DataFrame:
        row = self.choose(max_fdr)
        return self.links.iloc[: 0 if row is None else int(row["links"])].copy()


def check_target(max_fdr: float) -> None:
    """Refuse a target that is not a share, such as 5 for 5%."""
    if not 0 < max_fdr < 1:
        raise InputError(f"The FDR target must be above 0 and below 1, not {max_fdr:g}; write 5% as 0.05.")
