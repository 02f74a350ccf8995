"""The estimate link by link, and its sums at each threshold."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Bools, Floats, Ints, ratio, tally
from fdrbench.estimator.intervals import PARTS, bounds


@dataclass(frozen=True)
class FalseLinks:
    """The estimate, link by link. Links that are alike share a row of `parts`, so that millions stay small."""

    #: The noise model's `PARTS`, and those of the diagnostics.
    parts: pd.DataFrame
    #: Each link's row there, its score, and the share of the repeats that drop it.
    of_link: Ints
    score: Floats
    lost: Floats
    #: Which links are the best of their pair of people.
    first: Bools
    #: One row per link to a synthetic decoy, with the false links that it stands for.
    decoy_links: pd.DataFrame

    def __getitem__(self, part: str) -> Floats:
        """One part, for each link."""
        return self.parts[part].to_numpy()[self.of_link]

    def at(self, thresholds: Floats) -> pd.DataFrame:
        """The estimate's columns of the curve."""
        summed = partial(tally, np.searchsorted(thresholds, self.score, side="right"), len(thresholds))
        links, people = summed(None), summed(self.first)
        columns = _estimate(lambda part: summed(self[part]), links) | {
            "fdr_reference": summed(self["reference"]),
            "model_error": summed(self["false_error"]),
            "decoy_error": np.sqrt(summed(self["decoy_variance"])),
            "disturbance": summed(self.lost),
        }
        shares = {name: np.clip(ratio(count, links), 0, 1) for name, count in columns.items()}
        counts = {f"{name}_links": summed(self[name]) for name in ("kin", "relative", "duplicate")}
        by_person = _estimate(lambda part: summed(self[part] * self.first), people)
        personal = {f"person_{name}": ratio(count, people) for name, count in by_person.items()}
        return pd.DataFrame(shares | counts | {"person_links": people.astype(np.int64)} | personal)


def _estimate(total_of: Callable[[str], Floats], links: Floats) -> dict[str, Floats]:
    total = {part: total_of(part) for part in PARTS}
    return dict(zip(("fdr", "fdr_low", "fdr_high"), (total["false_probability"], *bounds(total, links)), strict=True))
