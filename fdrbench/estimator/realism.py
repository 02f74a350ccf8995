"""Whether decoys can be told from real records."""

import numpy as np
import pandas as pd

from fdrbench.arrays import sample_rows, value_ranks
from fdrbench.stats.trees import Tree

_MOST_ROWS = 5000
_LEAF_SIZE = 25


def separation(real: pd.DataFrame, decoys: pd.DataFrame) -> float:
    """A tree's AUC on records that it has not seen, less its sampling noise. 0.5 means that they look alike."""
    size = min(len(real), len(decoys), _MOST_ROWS)
    if size < 4 * _LEAF_SIZE:
        return 0.5
    features = value_ranks(pd.concat([side.iloc[sample_rows(len(side), size)] for side in (real, decoys)]))
    fake, training = np.repeat([0, 1], size), np.arange(2 * size) % 2 == 0
    tree = Tree.grow(features, [fake], np.flatnonzero(training), _LEAF_SIZE)
    leaf = tree.neighbourhoods(features, np.ones(2 * size, np.int64))[0]
    shares = np.bincount(leaf, fake * training) / np.maximum(np.bincount(leaf, training), 1)
    ranks, tested = pd.Series(shares[leaf[~training]]).rank(pct=True), fake[~training] == 1
    return float(max(0.5 + ranks[tested].mean() - ranks[~tested].mean() - np.sqrt(1 / (3 * size)), 0.5))


def copying(real: pd.DataFrame, decoys: pd.DataFrame) -> float:
    """The share of decoys that equal a real record, less the share of real records that equal another."""
    real_rows, decoy_rows = (pd.util.hash_pandas_object(side, index=False) for side in (real, decoys))
    return float(max(decoy_rows.isin(real_rows).mean() - real_rows.duplicated(keep=False).mean(), 0))
