"""The estimate link by link, and its sums at each threshold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.arrays import Floats, at_or_above, ratio
from fdrbench.stats.noise import bounds


@dataclass(frozen=True)
class FalseLinks:
    """The estimate, link by link."""

    #: One row per decoy-free link: its score, the noise model's `PARTS`, and the diagnostics' parts.
    links: pd.DataFrame
    #: The score and `PARTS` of each linked pair of people, indexed by its best link.
    people: pd.DataFrame
    #: One row per link to a synthetic decoy, with the false links that it stands for.
    decoy_links: pd.DataFrame

    def at(self, thresholds: Floats) -> pd.DataFrame:
        """The estimate's columns of the curve."""
        (links, total), (people, by_person) = (_totals(table, thresholds) for table in (self.links, self.people))
        columns = _estimate(total, links) | {"fdr_reference": total["reference"], "model_error": total["false_error"]}
        columns |= {"decoy_error": np.sqrt(total["decoy_variance"]), "disturbance": total["lost"]}
        shares = {name: np.clip(ratio(count, links), 0, 1) for name, count in columns.items()}
        counts = {f"{name}_links": total[name] for name in ("kin", "relative", "duplicate")}
        personal = {f"person_{name}": ratio(count, people) for name, count in _estimate(by_person, people).items()}
        return pd.DataFrame(shares | counts | {"person_links": people.astype(np.int64)} | personal)


def _totals(table: pd.DataFrame, thresholds: Floats) -> tuple[Floats, dict[str, Floats]]:
    scores = table["score"].to_numpy()
    totals = {name: at_or_above(scores, thresholds, table[name].to_numpy()) for name in table.columns[1:]}
    return at_or_above(scores, thresholds), totals


def _estimate(total: dict[str, Floats], links: Floats) -> dict[str, Floats]:
    return dict(zip(("fdr", "fdr_low", "fdr_high"), (total["false_probability"], *bounds(total, links)), strict=True))
