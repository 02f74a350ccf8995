"""How the reference model compares each field. The links show which likenesses matter, whoever made them."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz import distance, process

from fdrbench.core.arrays import Array, sample_rows
from fdrbench.core.fields import Field, Kind
from fdrbench.core.files import Files
from fdrbench.core.links import Links
from fdrbench.matching.levels import Cleaner, fold
from fdrbench.matching.words import are_wordy

_MOST_LINKS = 5000
# Among fewer values, neighbours are often neighbours by chance.
_LEAST_VALUES = 30
# In a measurement, this share of the links have unequal values with no more than this share of the rest between them.
_MEASURED, _NEAR = 0.4, 0.05
# A likeness matters if it explains these shares of all links, and of those with unequal values. Strangers show it
# in a few percent at most.
_OF_ALL, _OF_UNEQUAL = 0.02, 0.25


def graded_fields(files: Files, links: Links) -> tuple[Field, ...]:
    """The fields, with the kinds that the links call for.

    An exact field is graded if the links often nearly agree on it. Values of many words are free text, and fractions
    or dates on which the links often differ are measurements, whatever they were called.
    """
    return tuple(
        Field(field.name, _kind(field.kind, left, right)) if len(set(left)) >= _LEAST_VALUES else field
        for field, left, right in _linked_values(files, links)
    )


def cleaning(files: Files, links: Links, rules: Cleaner) -> Cleaner:
    """A language's `rules` if they often reconcile the links' names, and otherwise only case and accents."""
    names = [
        (fold(one), fold(other))
        for field, left, right in _linked_values(files, links)
        if field.kind == "name"
        for one, other in zip(map(str, left), map(str, right), strict=True)
    ]
    # Those rules drop digits, which would empty a code or an address that is compared as a name.
    if sum(any(map(str.isdigit, one)) for one, _ in names) > _OF_ALL * len(names):
        return fold
    reconciled = np.array([rules(one) == rules(other) for one, other in names if one != other])
    return rules if _matters(reconciled, len(names)) else fold


def _linked_values(files: Files, links: Links) -> Iterator[tuple[Field, Array, Array]]:
    """Each field's two values, in a sample of the links that have both. Those after the best are mostly false."""
    links = links[: len(files.small)]
    links = links[sample_rows(len(links), _MOST_LINKS)]
    for field in files.fields:
        left, right = files.small[field.name].take(links.small), files.large[field.name].take(links.large)
        both = left.notna().to_numpy() & right.notna().to_numpy()
        yield field, left.to_numpy()[both], right.to_numpy()[both]


def _kind(kind: Kind, left: Array, right: Array) -> Kind:
    if kind not in ("exact", "name", "number", "date"):
        return kind
    first, second = left[left != right], right[left != right]
    if left.dtype.kind == "O":
        if are_wordy(left):
            return "text"
        similar = process.cpdist(first, second, scorer=distance.OSA.normalized_similarity) >= 0.7
        return "name" if _matters(similar, len(left)) else kind
    if left.dtype.kind == "M" or (left % 1).any():
        order = np.sort(left)
        near = np.abs(np.searchsorted(order, first) - np.searchsorted(order, second)) <= _NEAR * len(left)
        if near.sum() >= _MEASURED * len(left):
            return "measurement"
    if left.dtype.kind == "M":
        return "date"
    return "number" if _matters(np.abs(first - second) <= 1, len(left)) else kind


def _matters(explained: Array, values: int) -> bool:
    """`explained` has an entry for each unequal pair among so many pairs of `values`."""
    return bool(explained.sum() >= max(_OF_ALL * values, _OF_UNEQUAL * len(explained), 1))
