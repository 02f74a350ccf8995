"""How many other records share all the values that a pair shares.

Frequencies and latent classes predict that number. Where there are more, such a likeness is commoner than they say.
"""

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Floats, in_threads, row_keys
from fdrbench.matching.comparer import Agreements
from fdrbench.matching.levels import EQUAL

#: The shape of the gamma prior on the true rate over the predicted one: the pseudo-count of records that the
#: prediction is worth. It was fitted.
SHAPE = 3.0
# Each set of fields costs one pass over both files, so only those that matter most are counted.
_MOST_SETS = 64


def others_sharing(pairs: Agreements, importance: Floats) -> tuple[Floats, Floats]:
    """Each pair's count of such records in the small file, and in the large. It is NaN where they were not counted."""
    equal = pairs.levels == EQUAL
    fields = pd.factorize(row_keys(equal))[0]
    in_small, in_large = np.full((2, len(fields)), np.nan)
    chosen = np.argsort(-np.bincount(fields, importance))[:_MOST_SETS]

    def count(task: int) -> None:
        which = np.flatnonzero(fields == chosen[task])
        keys = [row_keys(rows.codes, equal[which[0]]) for rows in (pairs.small, pairs.large)]
        own, wanted = pd.factorize(keys[0][pairs.small_row[which]])
        for seen, rows, key in zip((in_small, in_large), (pairs.small, pairs.large), keys, strict=True):
            seen[which] = np.bincount(pd.Index(wanted).get_indexer(key) + 1, rows.counts)[own + 1] - 1

    in_threads(count, len(chosen))
    return in_small, in_large


def expected_sharing(pairs: Agreements, frequencies: Floats) -> Floats:
    """The count in both files that independent fields would give."""
    expected = np.zeros(len(pairs.levels))
    equal = pairs.levels == EQUAL
    for rows in (pairs.small, pairs.large):
        present = rows.counts @ (rows.codes > 0) / rows.records
        shares = np.ones(len(expected))
        for k in range(len(present)):
            which = np.flatnonzero(equal[:, k])
            shares[which] *= present[k] * frequencies[k, pairs.large.codes[pairs.large_row[which], k]]
        expected += (rows.records - 1) * shares
    return expected


def crowding(seen: Floats, expected: Floats) -> Floats:
    """The posterior mean of the true rate over the predicted one.

    >>> crowding(np.array([0.0, 9.0, np.nan]), np.array([1.0, 1.0, 1.0])).tolist()
    [0.75, 3.0, 1.0]
    """
    return np.nan_to_num((SHAPE + seen) / (SHAPE + expected), nan=1.0)
