"""A finished estimate, as tables. `Result` adds the ways to save and show it."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.links import Scale
from fdrbench.estimator.audit import Audit, FalseCounts, Totals
from fdrbench.estimator.intervals import PARTS, bounds, parts_from_interval
from fdrbench.estimator.summary import Summary
from fdrbench.estimator.verdict import Verdict, judge, saved_verdict

#: The values of the links' column `audit`. A link that was not drawn has none.
MATCH, NON_MATCH, UNSURE = "match", "non-match", "unsure"


@dataclass(frozen=True, repr=False, eq=False)
class Estimate:
    """The attributes are those of `Result`."""

    curve: pd.DataFrame
    scan: pd.DataFrame
    links: pd.DataFrame
    repeats: pd.DataFrame
    decoy_links: pd.DataFrame
    summary: Summary
    max_fdr: float | None = None
    missed: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"file": [], "row": [], "missed": []}))

    @property
    def scale(self) -> Scale:
        """The name of the score column: "probability" or "weight"."""
        return self.summary["scale"]

    @property
    def fields(self) -> list[str]:
        """The linking fields, as they were written."""
        return self.summary.get("fields_as_written") or self.summary["settings"]["fields"]

    @property
    def headline(self) -> pd.Series:
        """The curve's row for probability 0.5 if there are links there, or else its first row."""
        usual = self.curve[(self.curve["threshold"] >= 0.5) & (self.curve["links"] > 0)]
        return (usual if len(usual) and self.scale == "probability" else self.curve).iloc[0]

    @property
    def chosen(self) -> pd.Series:
        """The row that meets the result's own `max_fdr` if there is one, or else the headline."""
        row = None if self.max_fdr is None else self.choose(self.max_fdr)
        return self.headline if row is None else row

    @property
    def verdict(self) -> Verdict:
        """Whether the headline can be trusted, and why."""
        return self.diagnose(self.headline)

    def diagnose(self, row: pd.Series) -> Verdict:
        """The verdict for a `row` of `curve` or `scan`."""
        diagnostics = self.summary["diagnostics"]
        # Versions up to 0.2 judged by other checks. They saved each row's level, and the checks of the headline.
        if diagnostics.get("fields") is None:
            return saved_verdict(row, diagnostics["checks"] if row["links"] == self.headline["links"] else None)
        return judge(row, diagnostics)

    def choose(self, max_fdr: float) -> pd.Series | None:
        """The row of `scan` with the most links whose `fdr_high` is at most `max_fdr`, if there is one."""
        check_target(max_fdr)
        meeting = self.scan[self.scan["fdr_high"] <= max_fdr]
        return meeting.iloc[0] if len(meeting) else None

    def links_of(self, row: pd.Series | None) -> pd.DataFrame:
        """The links that a `row` of `curve` or `scan` describes."""
        return self.links.iloc[: 0 if row is None else int(row["links"])]

    def noise(self, row: pd.Series) -> pd.DataFrame:
        """The interval's parts, for the links of a `row` of `curve` or `scan`."""
        links = self.links_of(row)
        if "false_error" not in links:
            reach = (row["fdr_high"] - row["fdr_low"]) * row["links"] / 2
            return parts_from_interval(links["false_probability"], reach)
        return links[list(PARTS)]

    @property
    def audit(self) -> Audit:
        """The state of the links' audit, which may not have begun."""
        chance = self.links.get("unaudited_probability", self.links["false_probability"]).to_numpy(float)
        found = self.links.get("audit", pd.Series("", self.links.index)).to_numpy(object)
        false = np.select([found == NON_MATCH, found == MATCH], [1.0, 0.0], np.nan)
        return Audit(np.nan_to_num(chance, nan=0.5), int(self.headline["links"]), found != "", false)

    def false_links(self, total: Totals, row: pd.Series | None = None) -> FalseCounts:
        """The false links in some sets, within a `row`'s links or all. `total` sums a number per link over each set."""
        if "audit" in self.links:
            return self.audit.counts(total)
        parts = (self.links if row is None else self.noise(row))[list(PARTS)].reindex(self.links.index, fill_value=0)
        sums = {name: total(parts[name].to_numpy()) for name in PARTS}
        return sums[PARTS[0]], *bounds(sums, total(np.ones(len(parts))))


def check_target(max_fdr: float) -> None:
    """Refuse a target that is not a share, such as 5 for 5%."""
    if not 0 < max_fdr < 1:
        raise InputError(f"The FDR target must be above 0 and below 1, not {max_fdr:g}; write 5% as 0.05.")
