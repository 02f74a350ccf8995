"""The reference model must see the likenesses that the linker saw, even in fields that were given no kind."""

import numpy as np
import pandas as pd
from rapidfuzz import distance, process

from fdrbench.arrays import sample_rows
from fdrbench.fields import Field
from fdrbench.inputs.files import Files
from fdrbench.stats.links import Links

_MOST_LINKS = 5000
_LEAST_VALUES = 30
# A field is graded if its similar values make up these shares of all links, and of those that differ on it.
_OF_ALL, _OF_UNEQUAL = 0.02, 0.25


def graded_fields(files: Files, links: Links) -> tuple[Field, ...]:
    """The fields, with a graded kind for each exact one on which the links often nearly agree."""
    links = links[sample_rows(len(links), _MOST_LINKS)]
    small, large = (
        file.iloc[rows].reset_index(drop=True)
        for file, rows in ((files.small, links.small), (files.large, links.large))
    )
    return tuple(
        _graded(field, small[field.name], large[field.name]) if field.kind == "exact" else field
        for field in files.fields
    )


def _graded(field: Field, left: pd.Series, right: pd.Series) -> Field:
    unequal = left.notna() & right.notna() & (left != right)
    if left.nunique() < _LEAST_VALUES or not unequal.any():
        return field
    first, second = left[unequal].to_numpy(), right[unequal].to_numpy()
    if text := first.dtype.kind == "O":
        similar = process.cpdist(first, second, scorer=distance.OSA.normalized_similarity) >= 0.7
    else:
        similar = np.abs(first - second) <= 1
    if similar.sum() < max(_OF_ALL * len(left), _OF_UNEQUAL * len(first)):
        return field
    return Field(field.name, "name" if text else "number")
