"""Stand-ins for a false partner.

A false partner is no random record: it was linked because it has the right age, sex or place, and the outcome may
depend on those. So its stand-ins are other records whose linking fields predict the same outcome.
"""

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

from fdrbench.core.arrays import Floats, Ints, sample_rows, value_ranks

# Each link has as many stand-ins as this total allows, within these bounds. Their noise is part of the intervals.
_STAND_INS, _FEWEST, _MOST = 1_000_000, 3, 10
#: Stand-ins come from this share of the file on either side, in order of predicted outcome.
_REACH = 0.01
_LEAST_REACH = 20
_FOLDS, _MOST_FITTED = 3, 50_000


def look_alikes(fields: pd.DataFrame, outcome: Floats, rows: Ints, rng: np.random.Generator) -> Ints:
    """For each of `rows`, a row of other records of its file that have an outcome."""
    known = np.flatnonzero(~np.isnan(outcome))
    predicted = _predictions(value_ranks(fields)[known], outcome[known], rng)
    order = known[np.lexsort((rng.random(len(known)), predicted))]
    place = np.zeros(len(outcome), np.int64)
    place[order] = np.arange(len(order))
    width = min(2 * max(_LEAST_REACH, round(_REACH * len(order))), len(order) - 1)
    own = place[rows, None]
    shape = len(rows), min(max(_STAND_INS // len(rows), _FEWEST), _MOST)
    drawn = np.clip(own - width // 2, 0, len(order) - 1 - width) + rng.integers(width, size=shape)
    return order[drawn + (drawn >= own)]


def _predictions(features: Ints, outcome: Floats, rng: np.random.Generator) -> Floats:
    """Cross-fitted, since stand-ins chosen by a record's own outcome would share what its true partner predicts."""
    seed = int(rng.integers(2**31))
    model = HistGradientBoostingRegressor(learning_rate=0.2, max_depth=4, early_stopping=True, random_state=seed)
    predicted = np.empty(len(outcome))
    for fitted, held in KFold(_FOLDS, shuffle=True, random_state=seed).split(outcome):
        fitted = fitted[sample_rows(len(fitted), _MOST_FITTED)]
        # On a busy machine, threads that wait for each other make these small fits many times slower.
        with threadpool_limits(1, "openmp"):
            predicted[held] = model.fit(features[fitted], outcome[fitted]).predict(features[held])
    return predicted
