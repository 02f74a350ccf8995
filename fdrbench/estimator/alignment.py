"""Decoys shift a linker's fitted scores. This puts each repeat's scores back on the decoy-free scale."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fdrbench.arrays import Floats
from fdrbench.stats.links import Links


def align(base: Links, runs: Sequence[Links]) -> tuple[list[Links], Floats]:
    """The runs, rescored by rank among the pairs that each shares with `base`, and how often each of those is kept."""
    index, kept, aligned = pd.Index(base.keys), np.zeros(len(base)), []
    for run in runs:
        position = index.get_indexer(run.keys)
        shared = position[position >= 0]
        kept[shared] += 1 / len(runs)
        scores, targets = np.sort(run.score[position >= 0]), np.sort(base.score[shared])
        aligned.append(Links(run.small, run.large, _by_rank(run.score, scores, targets)))
    return aligned, kept


def _by_rank(values: Floats, scores: Floats, targets: Floats) -> Floats:
    if len(scores) == 0:
        return values
    distinct, which = np.unique(values, return_inverse=True)
    middle = (np.searchsorted(scores, distinct) + np.searchsorted(scores, distinct, side="right") - 1) // 2
    return targets[np.clip(middle, 0, len(targets) - 1)][which]
