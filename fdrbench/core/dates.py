"""How a typed column holds dates that are not whole. Their time of day says what they lack."""

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Bools

#: A date that lacks its day, or its month too, is the period's first day and so many seconds.
NO_DAY, NO_MONTH = 1, 2
#: An impossible date, such as 1861-88-12, is its year's first day and this many seconds more than 8812.
MISTYPED = 10_000


def seconds(dates: Array) -> Array:
    return (dates - dates.astype("datetime64[D]")) / np.timedelta64(1, "s")


def is_partial(values: pd.Series) -> Bools:
    """Which of a typed field's values are dates without a real day."""
    return seconds(values.to_numpy()) > 0 if values.dtype.kind == "M" else np.zeros(len(values), bool)
