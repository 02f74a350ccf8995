"""Stand-ins for a false partner.

A false partner is no random record: it was linked because it has the right age, sex or place, and the outcome may
depend on those. So its stand-ins are other records whose linking fields predict the same outcome.
"""

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import KFold, cross_val_predict

from fdrbench.arrays import Floats, Ints, value_ranks

STAND_INS = 10
#: Stand-ins come from this share of the file on either side, in order of predicted outcome.
_REACH = 0.01
_LEAST_REACH = 20


def look_alikes(fields: pd.DataFrame, outcome: Floats, rows: Ints, rng: np.random.Generator) -> Ints:
    """For each of `rows`, `STAND_INS` other records of its file that have an outcome."""
    known = np.flatnonzero(~np.isnan(outcome))
    seed = int(rng.integers(2**31))
    model = HistGradientBoostingRegressor(learning_rate=0.2, max_depth=4, early_stopping=True, random_state=seed)
    # A record's own outcome must not choose its stand-ins, or they would share what its true partner predicts.
    folds = KFold(3, shuffle=True, random_state=seed)
    predicted = cross_val_predict(model, value_ranks(fields)[known], outcome[known], cv=folds)
    order = known[np.lexsort((rng.random(len(known)), predicted))]
    place = np.zeros(len(outcome), np.int64)
    place[order] = np.arange(len(order))
    width = min(2 * max(_LEAST_REACH, round(_REACH * len(order))), len(order) - 1)
    own = place[rows, None]
    drawn = np.clip(own - width // 2, 0, len(order) - 1 - width) + rng.integers(width, size=(len(rows), STAND_INS))
    return order[drawn + (drawn >= own)]
