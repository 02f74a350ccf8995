"""Which of a linker's pairs the model need look at. That keeps its memory in step with the records, not the pairs."""

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Bools, Ints, first_rows
from fdrbench.core.links import Links
from fdrbench.estimator.people import People
from fdrbench.matching.comparer import Agreements

#: Up to this many links, all are looked at. Beyond it, so are the best few of each record, whatever the model sees.
MANY_LINKS, _BEST_FEW = 500_000, 3


def screen(base: Links, found: Agreements, people: tuple[People, People]) -> tuple[Links, Ints]:
    """Links that stand for all of `base`, which is best first, and each link's position among them.

    Links between the same two rows of values are alike. Among very many links, one that is neither a candidate of the
    model nor among the best of either record is false, and has the position -1.
    """
    small, large = people
    keys = found.small.of_record[small.of_record][base.small] << 32 | found.large.of_record[large.of_record][base.large]
    looked_at = np.ones(len(base), bool)
    if len(base) > MANY_LINKS:
        looked_at = _best_few(base.small) | _best_few(base.large)
        if not looked_at.all():
            looked_at |= found.positions(keys) >= 0
    links, of_link = np.flatnonzero(looked_at), np.full(len(base), -1, np.int32)
    of_link[links], distinct = pd.factorize(links if small.repeated or large.repeated else keys[links])
    return base[links[first_rows(of_link[links], len(distinct))]], of_link


def _best_few(records: Ints) -> Bools:
    if np.bincount(records).max() <= _BEST_FEW:
        return np.ones(len(records), bool)
    return (pd.Series(records).groupby(records, sort=False).cumcount() < _BEST_FEW).to_numpy()
