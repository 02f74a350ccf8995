"""Missed links: true pairs that the linker scored too low, never returned, or that agree too little for any to see."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Floats, Ints, dot, ratio
from fdrbench.estimator.intervals import Z
from fdrbench.estimator.people import People
from fdrbench.estimator.reference import Evidence
from fdrbench.estimator.summary import Overlap
from fdrbench.matching.levels import DIFFERENT, EQUAL

# All were fitted to the errors on real files, and rounded.
#: Unseen pairs per seen one, for each share of the seen that are faint, unequal somewhere, unequal but nowhere plainly
#: different, and plainly different twice. A model that sees the last kind overlooks few.
UNSEEN, MOST_UNSEEN = np.array([0.5, 0, 0.55, -3]), np.array([1.5, 0.6, 0, 0])
#: How far the seen pairs may be too many, as a share of their doubt, and the least reach of the interval.
_OF_DOUBT, _LEAST_REACH = 0.1, 0.01
# A record with a lower chance of a missed partner is not listed.
_LEAST_LISTED = 1e-3


@dataclass(frozen=True)
class Unreturned:
    """The true pairs that are not among the links."""

    #: For each record of the small file and of the large, the expected number of those that the model sees.
    by_record: tuple[Floats, Floats]
    overlap: Overlap

    @classmethod
    def find(cls, evidence: Evidence, true: Floats, linked: Ints, people: tuple[People, People]) -> Unreturned:
        """`true` is each pair's chance of being so, and `linked` has each link's position among the pairs."""
        pairs = evidence.pairs
        sides = [(rows.of_record[each.of_record], row) for each, (rows, row) in zip(people, pairs.sides, strict=True)]
        records = [np.bincount(of_record) for of_record, _ in sides]
        copies = records[0][pairs.small_row] * records[1][pairs.large_row]
        missed, seen = true * (copies - np.bincount(linked, minlength=len(true))), true * pairs.copies
        small, large = (
            (np.bincount(row, missed, len(count)) / count)[of_record]
            for (of_record, row), count in zip(sides, records, strict=True)
        )
        total = float(seen.sum()) + 1e-9
        unequal, differences = pairs.levels.max(axis=1) > EQUAL, (pairs.levels == DIFFERENT).sum(axis=1)
        kinds = evidence.likeness < 1, unequal, unequal & (differences == 0), differences > 1
        dirt = np.array([dot(seen, kind) for kind in kinds]) / total
        # Only people who seem to have no partner can have an unseen one.
        room, doubt = max(min(map(len, people)) / total - 1, 0), dot(seen, 1 - true) / total
        unseen, most = (float(np.clip(each @ dirt, 0, room)) for each in (UNSEEN, MOST_UNSEEN))
        overlap = Overlap(
            people=total * (1 + unseen), unreturned=float(missed.sum()), unseen=unseen, most_unseen=most, doubt=doubt
        )
        return cls((small, large), overlap)

    def table(self, names: tuple[str, str]) -> pd.DataFrame:
        """The records that may have a missed partner. `names` are those of the small file and the large."""
        listed = [np.flatnonzero(chances >= _LEAST_LISTED) for chances in self.by_record]
        chances = np.concatenate([each[rows] for each, rows in zip(self.by_record, listed, strict=True)])
        files = pd.Series(np.repeat(np.array(names, object), list(map(len, listed))), dtype=str)
        return pd.DataFrame({"file": files, "row": np.concatenate(listed), "missed": chances})


def missed_links(kept: Floats, below: Floats, unreturned: Floats | float, overlap: Overlap) -> dict[str, Floats]:
    """From the expected true links that are `kept`, those `below` the threshold, and seen pairs that are no links."""
    unseen = overlap["unseen"] * (kept + below + unreturned)
    return {"missed_by_threshold": below, "missed_by_blocking": unreturned + unseen}


def recall(rows: pd.DataFrame, overlap: Overlap, few: bool = False) -> dict[str, Floats]:
    """Equation 12, for rows that have the links, their FDR and `missed_links`. Groups may have `few` pairs."""
    links = rows["links"].to_numpy()
    kept, fewest, most = (
        links * np.nan_to_num(1 - rows[name].to_numpy(float)) for name in ("fdr", "fdr_high", "fdr_low")
    )
    pairs = kept + (rows["missed_by_threshold"] + rows["missed_by_blocking"]).to_numpy()
    seen = pairs / (1 + overlap["unseen"])
    of_seen = ratio(kept, seen)
    luck = Z * np.sqrt(ratio(np.clip(of_seen * (1 - of_seen), 0, 1) + ratio(Z**2 / 4, seen), seen)) * few
    down = of_seen * (1 - 1 / (1 + overlap["most_unseen"])), ratio(kept - fewest, seen), luck
    up = of_seen * _OF_DOUBT * overlap["doubt"], ratio(most - kept, seen), luck
    low, high = (
        of_seen + sign * (np.linalg.norm(parts, axis=0) + _LEAST_REACH) for sign, parts in ((-1, down), (1, up))
    )
    estimate = ratio(kept, pairs)
    return {
        "recall": estimate,
        "recall_low": np.clip(low, 0, estimate),
        "recall_high": np.minimum(high, 1) * (links > 0),
    }
