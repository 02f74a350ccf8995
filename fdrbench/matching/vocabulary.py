"""Integer codes for one field's values, with what comparisons need to know about each value."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Bools, Floats, Ints
from fdrbench.core.fields import Kind
from fdrbench.matching.levels import (
    SPELT,
    date_traits,
    identifier_levels,
    name_levels,
    name_traits,
    place_order,
    place_traits,
    postcode_levels,
)
from fdrbench.matching.rows import Rows
from fdrbench.matching.words import Words, words_of

Grading = Callable[[Array, Array, Ints], Array]
_GRADINGS: dict[Kind, Grading] = {"name": name_levels, "identifier": identifier_levels, "postcode": postcode_levels}


class Vocabulary:
    """Codes start from the indexed file's values and grow as other files bring new ones. Missing is 0.

    Names that `clean` spells alike share a code, and those that it leaves empty are missing.
    """

    def __init__(self, column: pd.Series, kind: Kind, clean: Callable[[str], str]) -> None:
        self.kind, self._clean = kind, words_of if kind == "text" else clean
        self.words = Words()
        self._cleaned: dict[object, str | None] = {}
        positions, values = self._factorize(column)
        self.indexed_codes: Ints = (positions + 1).astype(np.int32)
        self._values = values[:0]
        self._step, self.reach = _number_scale(column) if kind == "number" else (1.0, 0)
        self._quantiles = _quantiles(column) if kind == "measurement" else (np.zeros(1), np.zeros(1))
        self.traits: Ints = np.zeros(1, np.int64)
        self.texts: Array = np.array([""], dtype=object)
        self._lengths: Ints = np.zeros(1, np.int64)
        keys = self._add(values)
        order = np.argsort(keys, kind="stable")
        self._sorted = keys[order]
        # Indexed values take the even ranks, which leaves a place between them for values met later.
        self.ranks: Ints = np.zeros(len(values) + 1, np.int64)
        self.ranks[order + 1] = 2 * np.arange(1, len(values) + 1)
        self.rank_bits = (2 * len(values) + 1).bit_length()

    def __len__(self) -> int:
        return len(self._values) + 1

    def encode(self, column: pd.Series) -> Ints:
        """The code of each value in the column."""
        positions, values = self._factorize(column)
        codes = self._values.get_indexer(values) + 1
        new = codes == 0
        if new.any():
            codes[new] = np.arange(len(self), len(self) + new.sum())
            self.ranks = np.append(self.ranks, 2 * np.searchsorted(self._sorted, self._add(values[new])) + 1)
        return np.append(codes, 0).astype(np.int32)[positions]

    def grade(self, left: Ints, right: Ints, levels: Grading | None = None) -> Array:
        """The levels of pairs of unequal texts: by `levels`, or as suits the kind. Each pair is graded once."""
        pair, distinct = pd.factorize(left.astype(np.int64) * len(self) + right)
        i, j = np.divmod(distinct, len(self))
        if self.kind == "text":
            return self.words.levels(i, j)[pair]
        levels = levels or _GRADINGS[self.kind]
        return levels(self.texts[i], self.texts[j], np.maximum(self._lengths[i], self._lengths[j]))[pair]

    def _factorize(self, column: pd.Series) -> tuple[Ints, pd.Index]:
        positions, values = pd.factorize(column)
        if self.kind not in ("name", "text"):
            return positions, values
        names, known = values.tolist(), self._cleaned
        known.update({name: self._clean(str(name)) or None for name in names if name not in known})
        merged, cleaned = pd.factorize(np.array([known[name] for name in names], dtype=object))
        return np.append(merged, -1)[positions], pd.Index(cleaned, dtype=object)

    def _add(self, values: pd.Index) -> Array:
        """Record new values, and return keys that sort similar values together."""
        self._values = self._values.append(values) if len(self._values) else values
        keys = values.to_numpy()
        traits: Ints = np.zeros(len(values), np.int64)
        if self.kind in SPELT:
            self.texts = np.append(self.texts, keys)
            self._lengths = np.append(self._lengths, np.fromiter(map(len, keys), np.int64, len(keys)))
            traits = self.words.add(keys) if self.kind == "text" else name_traits(keys)
        elif self.kind == "coordinates":
            traits = place_traits(keys)
            keys = place_order(traits)
        elif self.kind == "measurement":
            traits = np.rint(np.interp(keys.astype(float), *self._quantiles) * 10**6).astype(np.int64)
        elif self.kind == "date":
            traits = date_traits(values)
        elif self.kind == "number":
            traits = np.clip(np.rint(keys / self._step), -(2.0**61), 2.0**61).astype(np.int64)
        self.traits = np.append(self.traits, traits)
        return keys.astype("U24") if keys.dtype == object else keys


def has_full_name(parts: Array) -> Bools:
    """Whether rows of name parts say enough. One part of several would lie within thousands of other names."""
    return np.count_nonzero(parts, axis=1) >= min(2, parts.shape[1])


def full_names(vocabularies: Sequence[Vocabulary], codes: Ints) -> tuple[Rows, Array]:
    """The rows grouped by their name fields, and each group's full name, which is empty if it says too little."""
    names = [k for k, vocabulary in enumerate(vocabularies) if vocabulary.kind == "name"]
    groups = Rows.from_codes([codes[:, k] for k in names])
    parts = groups.codes * has_full_name(groups.codes)[:, None]
    columns = [vocabularies[k].texts[part] for k, part in zip(names, parts.T, strict=True)]
    return groups, np.array([" ".join(filter(None, name)) for name in zip(*columns, strict=True)], dtype=object)


def _quantiles(column: pd.Series) -> tuple[Floats, Floats]:
    """The distinct values, and the share of records below the middle of each."""
    values, counts = np.unique(column.dropna().to_numpy().astype(float), return_counts=True)
    return (values, (np.cumsum(counts) - counts / 2) / counts.sum()) if len(values) else (np.zeros(1), np.zeros(1))


def _number_scale(column: pd.Series) -> tuple[float, int]:
    """The size of one step, and how many steps count as near: a tenth of the interquartile range."""
    values = column.dropna().to_numpy(np.float64)
    spread = float(np.subtract(*np.quantile(values, [0.75, 0.25]))) if len(values) else 0.0
    step = 1.0 if (values == np.rint(values)).all() else (spread or 1.0) / 100
    return step, max(2, round(spread / 10 / step))
