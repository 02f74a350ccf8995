"""Whether decoys can be told from real records."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from fdrbench.core.arrays import sample_rows, value_ranks

_FEWEST_ROWS, _MOST_ROWS = 100, 5000
# Each field is cut into bands, and each cell of a two-way table has a pseudo-count.
_BANDS, _PSEUDO_COUNT = 8, 5


def separation(real: pd.DataFrame, decoys: pd.DataFrame) -> float:
    """A classifier's AUC on records that it has not seen, less its sampling noise. 0.5 means that they look alike.

    It is naive Bayes on every two fields. Importing scikit-learn would add a quarter to a short run.
    """
    size = min(len(real), len(decoys), _MOST_ROWS)
    if size < _FEWEST_ROWS:
        return 0.5
    ranks = pd.DataFrame(value_ranks(pd.concat([side.iloc[sample_rows(len(side), size)] for side in (real, decoys)])))
    bands = np.ceil(ranks.where(ranks > 0).rank(pct=True) * _BANDS).fillna(0).to_numpy(np.int64).T
    fake, training, score = np.arange(2 * size) >= size, np.arange(2 * size) % 2 == 0, np.zeros(2 * size)
    for one, other in combinations_with_replacement(bands, 2):
        cell = one * (_BANDS + 1) + other
        counts = [np.bincount(cell, training & (fake == side)) + _PSEUDO_COUNT for side in (True, False)]
        score += np.log(counts[0] / counts[1])[cell]
    places, tested = pd.Series(score[~training]).rank(pct=True), fake[~training]
    return float(max(0.5 + places[tested].mean() - places[~tested].mean() - np.sqrt(1 / (3 * size)), 0.5))


def copying(real: pd.DataFrame, decoys: pd.DataFrame) -> float:
    """The share of decoys that equal a real record, less the share of real records that equal another."""
    real_rows, decoy_rows = (pd.util.hash_pandas_object(side, index=False) for side in (real, decoys))
    return float(max(decoy_rows.isin(real_rows).mean() - real_rows.duplicated(keep=False).mean(), 0))
