"""Choose the sort orders in which automatic candidates are looked up."""

from itertools import combinations
from math import comb

import numpy as np

from fdrbench.core.arrays import Bools, Floats, Ints

_MOST_ORDERINGS = 20
_MOST_CASES = 60
_ERROR_RATE = 0.2


def choose_orderings(bits: Floats, needed: float) -> Ints:
    """Field orders such that, whichever few fields are wrong, some order starts with enough right ones.

    `bits` is what each field tells about a record, and `needed` is what narrows the file to one window.
    This is a greedy set cover of the likely sets of wrong fields.
    """
    wrong = _error_cases(len(bits))
    left = ~wrong @ bits
    # A pair whose right fields say much too little could not be linked even if it were found.
    hopeful = (left >= needed - 3) | (wrong.sum(axis=1) == 1)
    wrong, left = wrong[hopeful], left[hopeful]
    priority = bits * np.random.default_rng(0).uniform(0.7, 1.3, wrong.shape)
    orders = np.argsort(np.where(wrong, bits, -priority - 1), axis=1, kind="stable")
    leading = np.cumprod(~wrong[:, orders], axis=2, dtype=np.int8)
    found = np.einsum("cok,ok->oc", leading, bits[orders]) >= np.minimum(needed + 2, left) - 1e-9
    worth = _ERROR_RATE ** wrong.sum(axis=1)
    chosen: list[int] = []
    while worth.any() and len(chosen) < _MOST_ORDERINGS:
        chosen.append(int(np.argmax(found @ worth)))
        worth[found[chosen[-1]]] = 0
    return orders[chosen]


def _error_cases(fields: int) -> Bools:
    """Sets of wrong fields: all the small ones, and a fixed sample where there are too many."""
    rng = np.random.default_rng(0)
    cases: list[list[int]] = []
    for size in range(1, min(max(fields, 2), 7)):
        if comb(fields, size) <= _MOST_CASES:
            cases += map(list, combinations(range(fields), size))
        else:
            cases += rng.random((_MOST_CASES, fields)).argsort(axis=1)[:, :size].tolist()
    wrong = np.zeros((len(cases), fields), bool)
    for row, case in enumerate(cases):
        wrong[row, case] = True
    return wrong
