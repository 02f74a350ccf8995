"""Decoys shift a linker's fitted scores. This puts each repeat's scores back on the decoy-free scale."""

from collections.abc import Sequence

import numpy as np

from fdrbench.core.arrays import Bools, Floats
from fdrbench.core.links import Links, Repeat


def align(base: Links, runs: Sequence[Repeat]) -> tuple[list[Links], Floats]:
    """Each run's other links, rescored by rank among those that it shares with `base`, and how often those are lost."""
    lost, aligned = np.zeros(len(base)), []
    for run in runs:
        (kept, scores), others = run.shared(base), run.others
        aligned.append(
            Links(others.small, others.large, _by_rank(others.score, np.sort(scores), base.score[kept][::-1]))
        )
        lost[~kept] += ~_tied(base, ~kept, aligned[-1]) / len(runs)
    return aligned, lost if runs else lost * np.nan


def _tied(base: Links, dropped: Bools, new: Links) -> Bools:
    """Which dropped links were their record's only one, and gave way to one of the same score: a tie, broken anew."""
    tied = np.zeros(dropped.sum(), bool)
    for old, rows in ((base.small, new.small), (base.large, new.large)):
        score = np.full(max(old.max(initial=0), rows.max(initial=0)) + 1, np.nan)
        score[rows] = new.score
        tied |= (np.bincount(old)[old[dropped]] == 1) & (score[old[dropped]] == base.score[dropped])
    return tied


def _by_rank(values: Floats, scores: Floats, targets: Floats) -> Floats:
    if len(scores) == 0:
        return values
    distinct, which = np.unique(values, return_inverse=True)
    middle = (np.searchsorted(scores, distinct) + np.searchsorted(scores, distinct, side="right") - 1) // 2
    return targets[np.clip(middle, 0, len(targets) - 1)][which]
