"""Compare files with one indexed file, remembering the work for rows that come again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fdrbench.core.arrays import PAIRS_PER_TASK, Array, Floats, Ints, first_rows, in_chunks, in_threads, row_keys
from fdrbench.core.fields import KINDS, Field
from fdrbench.core.limits import refuse_past_limit
from fdrbench.matching.blocking import Blocker
from fdrbench.matching.candidates import NeighbourIndex
from fdrbench.matching.levels import (
    ALIKE,
    DIFFERENT,
    EQUAL,
    LEVEL_NAMES,
    LEVELS,
    MISSING,
    SPELT,
    fold,
    rough_levels,
    share_compatible,
)
from fdrbench.matching.memory import Memory
from fdrbench.matching.nesting import find_parents, leave_out_implied
from fdrbench.matching.rows import Rows, member_pairs
from fdrbench.matching.rules import BlockingRules
from fdrbench.matching.vocabulary import Vocabulary, has_full_name

_BY_PAIR = ("small_row", "large_row", "levels")
_CHANCE_PAIRS = 300_000
# Each repeat brings new decoys, so without a bound the memory would grow with the number of repeats.
_MOST_FILES_REMEMBERED = 2
# Fewer pairs than this take too little memory to be worth the risk of another search.
_WORTH_FREEING = 2_000_000


@dataclass(frozen=True)
class Agreements:
    """Candidate pairs of distinct rows, with each field's level of agreement."""

    fields: tuple[Field, ...]
    small: Rows
    large: Rows
    small_row: Ints
    large_row: Ints
    levels: Array
    #: The number of value codes of each field, less those that only later files brought.
    values: tuple[int, ...]
    #: For each field, the share of unequal values that reach each graded level by chance.
    chance: Floats
    #: For each field, the finer field that implies it, if there is one.
    parents: Ints

    def __getitem__(self, pairs: Ints | slice) -> Agreements:
        """Some of the pairs."""
        return replace(self, **{name: getattr(self, name)[pairs] for name in _BY_PAIR})

    def joined(self, more: Agreements) -> Agreements:
        """These pairs, and then more of the same rows."""
        both: dict[str, Any] = {name: np.concatenate([getattr(self, name), getattr(more, name)]) for name in _BY_PAIR}
        return replace(self, **both)

    @property
    def sides(self) -> tuple[tuple[Rows, Ints], tuple[Rows, Ints]]:
        """Each file's rows, with each pair's row among them."""
        return (self.small, self.small_row), (self.large, self.large_row)

    @cached_property
    def copies(self) -> Floats:
        """How many pairs of records each pair of rows stands for."""
        return (self.small.counts.take(self.small_row) * self.large.counts.take(self.large_row)).astype(np.float64)

    @cached_property
    def pattern_totals(self) -> tuple[Array, Floats]:
        """The levels of each pattern, and how many pairs of records have it."""

        def of(part: slice) -> tuple[Array, Array]:
            pairs = self[part]
            return pairs.patterns[1], np.bincount(pairs.patterns[0], pairs.copies)

        levels, counts = map(np.concatenate, zip(*in_chunks(of, len(self.levels), PAIRS_PER_TASK), strict=True))
        _, first, pattern = np.unique(row_keys(levels), return_index=True, return_inverse=True)
        return levels[first], np.bincount(pattern, counts).astype(np.float64)

    @cached_property
    def patterns(self) -> tuple[Ints, Array]:
        """Each pair's pattern number, and the levels of each pattern."""
        pattern, keys = pd.factorize(row_keys(self.levels), sort=True, size_hint=1024)
        return pattern, self.levels[first_rows(pattern, len(keys))]

    def positions(self, keys: Ints) -> Ints:
        """Where each pair of rows, written as `small << 32 | large`, is among these pairs, or -1."""
        own = self.small_row.astype(np.int64) << 32 | self.large_row
        if len(keys) > len(own):
            return pd.Index(own).get_indexer(keys)
        # Hashing the shorter list is the quicker way.
        which, distinct = pd.factorize(keys)
        positions = np.full(len(distinct) + 1, -1)
        positions[pd.Index(distinct).get_indexer(own)] = np.arange(len(own))
        return positions[which]

    def without_names(self) -> list[int]:
        """How many records of the small file, and of the large, have too little of a name to block on."""
        names = [field.kind == "name" for field in self.fields]
        return [int(rows.counts @ ~has_full_name(rows.codes[:, names])) for rows in (self.small, self.large)]

    def record_pairs(self, pairs: Ints) -> tuple[Ints, Ints, Ints]:
        """Expand pairs of rows to (small record, large record, the pair that they came from)."""
        refuse_past_limit(
            int(self[pairs].copies.sum()),
            "So many records are identical that linking gives",
            "add a field that tells them apart",
        )
        small, large, position = member_pairs(self.small, self.large, self.small_row[pairs], self.large_row[pairs])
        return small, large, pairs[position]


class Comparer:
    """Compares files with `small`. Each distinct row is compared once, in whichever file it first appears."""

    def __init__(
        self,
        small: pd.DataFrame,
        fields: Sequence[Field],
        clean: Callable[[str], str] = fold,
        parents: Ints | None = None,
    ) -> None:
        self.small, self.fields, self.clean, self._parents = small, tuple(fields), clean, parents
        self._names = [k for k, field in enumerate(fields) if field.kind == "name"]
        self._kinds = np.array([KINDS.index(field.kind) for field in fields])
        self._memories: dict[BlockingRules, Memory] = {}

    def serves(self, small: pd.DataFrame, fields: Sequence[Field], clean: Callable[[str], str]) -> bool:
        """Whether this gives what a new comparer with these arguments would."""
        return (self.fields, self.clean) == (tuple(fields), clean) and self.small.equals(small)

    def compare(self, large: pd.DataFrame, rules: BlockingRules = ()) -> Agreements:
        """Compare the pairs that pass the blocking rules, or the automatic candidates."""
        rows = self.rows_of(large)
        memory = self._memories.get(rules) or self._compute(rows.codes, rows.keys, rules)
        known = pd.Index(memory.keys).get_indexer(rows.keys)
        if len(new := np.flatnonzero(known < 0)):
            known[new] = len(memory.keys) + np.arange(len(new))
            memory = memory.extended(self._compute(rows.codes[new], rows.keys[new], rules))
        if len(memory.keys) <= _MOST_FILES_REMEMBERED * len(rows):
            self._memories[rules] = memory
        large_row, small_row, levels = memory.pairs_of(known)
        return Agreements(
            self.fields,
            self.rows,
            rows,
            small_row,
            large_row,
            levels,
            tuple(int(max(self.rows.codes[:, k].max(), own.max(initial=0))) + 1 for k, own in enumerate(rows.codes.T)),
            self._chance_against(rows),
            self.parents,
        )

    def make_room(self) -> None:
        """Free what only `compare` needs, if that is much. Another call would build it again."""
        if sum(memory.starts[-1] for memory in self._memories.values()) > _WORTH_FREEING:
            self._memories.clear()
            vars(self).pop("_index", None)

    def of_pairs(self, comparison: Agreements, small_row: Ints, large_row: Ints) -> Agreements:
        """A comparison of the same rows, for these pairs of them."""
        levels = self.levels((comparison.small.codes, comparison.large.codes), (small_row, large_row))
        return replace(comparison, small_row=small_row, large_row=large_row, levels=levels)

    def rows_of(self, frame: pd.DataFrame) -> Rows:
        """A file's distinct rows, in this comparer's codes."""
        columns = [frame[field.name] for field in self.fields]
        vocabularies = self.vocabularies
        return Rows.from_codes(in_threads(lambda k: vocabularies[k].encode(columns[k]), len(columns)))

    def levels(self, codes: tuple[Ints, Ints], rows: tuple[Ints, Ints]) -> Array:
        """Each field's level, for pairs of rows of two tables of codes."""
        levels = self._rough_levels(codes, rows)

        def look_closer(task: int) -> None:
            k = spelt[task]
            pairs = np.flatnonzero(levels[:, k] == ALIKE)
            left, right = codes[0][rows[0][pairs], k], codes[1][rows[1][pairs], k]
            levels[pairs, k] = self.vocabularies[k].grade(left, right)

        spelt = [k for k, field in enumerate(self.fields) if field.kind in SPELT]
        in_threads(look_closer, len(spelt))
        return leave_out_implied(levels, self.parents)

    @cached_property
    def rows(self) -> Rows:
        """The distinct rows of `small`."""
        return Rows.from_codes([vocabulary.indexed_codes for vocabulary in self.vocabularies])

    @cached_property
    def parents(self) -> Ints:
        """How the fields nest: as given, or else as they do in `small`."""
        return find_parents(self.rows, self.fields) if self._parents is None else self._parents

    def _compute(self, codes: Ints, keys: Array, rules: BlockingRules) -> Memory:
        if rules:
            small_row, row = Blocker(self.vocabularies, self.rows.codes, codes).pairs(rules)
        else:
            small_row, row = self._index.search(codes, keys, self._traits(codes))
            for k, vocabulary in enumerate(self.vocabularies):
                if vocabulary.kind == "text":
                    indexed, query = vocabulary.words.nearest(self.rows.codes[:, k], codes[:, k])
                    pairs = np.unique(np.append(row << 32 | small_row, query.astype(np.int64) << 32 | indexed))
                    small_row, row = (pairs & 0xFFFFFFFF).astype(np.int32), pairs >> 32
        levels = self.levels((self.rows.codes, codes), (small_row, row))
        starts = np.append(0, np.cumsum(np.bincount(row, minlength=len(codes))))
        return Memory(keys, starts, (small_row, levels))

    def _rough_levels(self, codes: tuple[Ints, Ints], rows: tuple[Ints, Ints]) -> Array:
        traits = tuple(self._small_traits if each is self.rows.codes else self._traits(each) for each in codes)

        def of(part: slice) -> Array:
            left, right = rows[0][part].astype(np.int32, copy=False), rows[1][part].astype(np.int64, copy=False)
            return rough_levels(left, right, codes, (traits[0], traits[1]), self._kinds, self._reach)

        return np.concatenate(in_chunks(of, len(rows[0]), PAIRS_PER_TASK))

    def _traits(self, codes: Ints) -> Ints:
        return np.column_stack([vocabulary.traits[codes[:, k]] for k, vocabulary in enumerate(self.vocabularies)])

    @cached_property
    def vocabularies(self) -> list[Vocabulary]:
        return [Vocabulary(self.small[field.name], field.kind, self.clean) for field in self.fields]

    @cached_property
    def _reach(self) -> Ints:
        return np.array([vocabulary.reach for vocabulary in self.vocabularies])

    @cached_property
    def _small_traits(self) -> Ints:
        return self._traits(self.rows.codes)

    @cached_property
    def _index(self) -> NeighbourIndex:
        return NeighbourIndex(self.rows, self._small_traits, self.vocabularies, self._kinds, self._reach, self.parents)

    def _chance_against(self, large: Rows) -> Floats:
        """The chance rates, with that of agreeing as far as two dates go. Only `large` may have partial dates."""
        chance = self._chance.copy()
        for k, vocabulary in enumerate(self.vocabularies):
            if vocabulary.kind == "date":
                counts = (rows.value_counts(k, len(vocabulary))[1:] for rows in (self.rows, large))
                chance[k, ALIKE] = share_compatible(vocabulary.traits[1:], *counts)
                chance[k] /= chance[k].sum()
        return chance

    @cached_property
    def _chance(self) -> Floats:
        """Graded levels' chance rates, from a fixed sample of pairs within `small`."""
        counts = np.zeros((len(self.fields), LEVELS))
        for k, field in enumerate(self.fields):
            counts[k, list(LEVEL_NAMES[field.kind])] = 0.5
        if self._kinds.any():
            size = (2, min(_CHANCE_PAIRS, self.rows.records**2))
            left, right = self.rows.of_record[np.random.default_rng(0).integers(self.rows.records, size=size)]
            levels = self.levels((self.rows.codes, self.rows.codes), (left, right))
            counts += [np.bincount(level, minlength=LEVELS) for level in levels.T]
        counts[:, [MISSING, EQUAL]] = 0
        counts[:, DIFFERENT] += 10
        return counts / counts.sum(axis=1, keepdims=True)
