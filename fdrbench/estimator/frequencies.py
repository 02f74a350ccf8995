"""How common each value is among strangers.

A value's count includes the record that it is looked up for, and small counts are mostly noise: birth dates seen once
are no rarer than those seen five times, although surnames are. The spread of a field's counts tells which case holds.
"""

import numpy as np

from fdrbench.core.arrays import Floats, Ints
from fdrbench.matching.comparer import Agreements

# From this count on, a value's own count is its rate to within a seventh.
_FEW = 50
_OTHERS = np.arange(2 * _FEW)
_RATES = np.geomspace(0.1, 2 * _FEW, 80)
_LIKELIHOOD = np.exp(_OTHERS[:, None] * np.log(_RATES) - _RATES - np.cumsum(np.log(_OTHERS.clip(1)))[:, None])
_ROUNDS = 50


def stranger_frequencies(comparison: Agreements, removed: int = 0) -> Floats:
    """`[field, code]`: the chance that a stranger holds a value that a record of the large file has.

    It is worked out as if `removed` other holders of the value were not in the file.
    """
    frequencies = np.zeros((len(comparison.fields), max(comparison.values)))
    for k, values in enumerate(comparison.values):
        counts = comparison.large.value_counts(k, values)[1:].astype(np.int64)
        others = np.maximum(counts - 1, 0)
        left = np.maximum(others - removed, 0)
        rates = np.where(left < _FEW, _expected_rates(others, counts).take(left, mode="clip"), left)
        frequencies[k, 1:values] = rates / max(counts.sum() - 1, 1)
    return np.minimum(frequencies, 1)


def _expected_rates(others: Ints, records: Ints) -> Floats:
    """For each number of other holders, the mean of the Poisson rate behind it. The rates' prior is fitted by EM."""
    weights = np.bincount(others, records, len(_OTHERS))[: len(_OTHERS)]
    prior = np.ones(len(_RATES))
    for _ in range(_ROUNDS):
        posterior = _LIKELIHOOD * prior / (_LIKELIHOOD @ prior)[:, None]
        prior = weights @ posterior + 1e-3
    return posterior @ _RATES
