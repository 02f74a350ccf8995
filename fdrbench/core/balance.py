"""How far one group of records differs from another, field by field, in figures that hold no value."""

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Bools, Floats

_MOST_CATEGORIES = 20


def standardised_differences(records: pd.DataFrame, group: Bools, other: Bools) -> dict[str, float]:
    """Each column's standardised difference between two groups of rows. NaN if a group is empty.

    Numbers and dates with many values give a signed difference of means. Other columns give the unsigned
    multivariate form over their 20 commonest values, the rest and missing values.
    """
    empty = not (group.any() and other.any())
    return {str(name): np.nan if empty else _difference(records[name], group, other) for name in records}


def _difference(column: pd.Series, group: Bools, other: Bools) -> float:
    codes, distinct = pd.factorize(column)
    if column.dtype.kind in "ifM" and len(distinct) > _MOST_CATEGORIES:
        values = (column - column.min()) / (column.max() - column.min())
        first, second = values[group].astype(float), values[other].astype(float)
        return float((first.mean() - second.mean()) / np.sqrt((first.var() + second.var()) / 2 + 1e-300))
    rank = np.argsort(np.argsort(-np.bincount(codes + 1), kind="stable"))
    categories = np.minimum(rank[codes + 1], _MOST_CATEGORIES + 1)
    p, q = (np.bincount(categories[rows], minlength=_MOST_CATEGORIES + 2) / rows.sum() for rows in (group, other))
    return float(np.sqrt(np.maximum((p - q) @ np.linalg.solve(_pooled_covariance(p, q), p - q), 0)))


def _pooled_covariance(p: Floats, q: Floats) -> Floats:
    # The small ridge keeps groups that share no value far apart, where a pseudo-inverse would give 0.
    return (np.diag(p + q + 1e-9) - np.outer(p, p) - np.outer(q, q)) / 2
