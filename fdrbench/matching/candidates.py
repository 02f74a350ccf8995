"""Automatic candidates: each row's most promising neighbours in several sort orders of the indexed file.

A row's candidates depend only on that row and the indexed file. So decoys are searched exactly as real
records are, and comparisons can be remembered from one run to the next.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Floats, Ints, in_chunks, in_threads, kernel
from fdrbench.matching.levels import DIFFERENT, FINELY_GRADED, LEVELS, unequal_level
from fdrbench.matching.nesting import NO_PARENT
from fdrbench.matching.orderings import choose_orderings
from fdrbench.matching.rows import Rows
from fdrbench.matching.vocabulary import Vocabulary

_WINDOW = 8
_MOST_KEPT = 16
# A first, lenient match weight in bits decides which neighbours get a full comparison.
_LEAST_ODDS = -9.0
# To save memory with a large index, a neighbour past the best few must have even odds, or be nearly an equal.
_LARGE_INDEX, _BEST_FEW, _SHORTFALL = 100_000, 3, 20.0
_DISAGREEMENT = -1.5
_MOST_FOR_SIMILAR = 4.0
# Each finer grade of a place or a measurement holds about a third as many records.
_PER_GRADE = 1.5


class NeighbourIndex:
    """The indexed file's distinct rows, sorted in each of a few field orders."""

    def __init__(
        self, rows: Rows, traits: Ints, vocabularies: Sequence[Vocabulary], kinds: Ints, reach: Ints, parents: Ints
    ) -> None:
        self._rows, self._traits, self._vocabularies = rows, traits, vocabularies
        self._kinds, self._reach, self._parents = kinds, reach, parents
        counts = [rows.value_counts(k, len(vocabulary)) for k, vocabulary in enumerate(vocabularies)]
        self._gains = [np.log2(rows.records / np.maximum(count, 1)) for count in counts]
        bits = np.array([-np.log2(((count / rows.records) ** 2).sum()) for count in counts])
        self._orderings = choose_orderings(bits, np.log2(len(rows) / _WINDOW))
        self._order = np.empty((len(self._orderings), len(rows)), np.int32)
        self._sorted = np.empty(self._order.shape, np.uint64)

        def sort(ordering: int) -> None:
            keys = self._sort_keys(rows.codes, ordering)
            self._order[ordering] = np.argsort(keys, kind="stable")
            self._sorted[ordering] = keys[self._order[ordering]]

        in_threads(sort, len(self._orderings))

    def search(self, codes: Ints, keys: Array, traits: Ints) -> tuple[Ints, Ints]:
        """Candidate pairs as (indexed row, position in `codes`), grouped by the second."""
        places = np.empty((len(codes), len(self._orderings)), np.int32)

        def locate(ordering: int) -> None:
            # Looking keys up in ascending order keeps the searches in cache.
            order = np.argsort(sort_keys := self._sort_keys(codes, ordering))
            places[order, ordering] = np.searchsorted(self._sorted[ordering], sort_keys[order])

        in_threads(locate, len(self._orderings))
        # Values that the indexed file lacks are as rare as its missing values would be if it had none.
        unseen = np.log2(self._rows.records)
        by_value = [np.append(gain, unseen) for gain in self._gains]
        twin = pd.Index(self._rows.keys).get_indexer(keys)
        least = min(unseen, float(sum(gain[1:].max(initial=0) for gain in self._gains))) + _LEAST_ODDS
        enough = unseen if len(self._rows) >= _LARGE_INDEX else least

        # Rows that are neighbours in one order share most candidates, which then stay in cache.
        turns, best = np.argsort(places[:, 0]), np.empty((len(codes), _MOST_KEPT), np.int32)

        def search_chunk(chunk: slice) -> None:
            own = codes[part := turns[chunk]]
            gains = np.column_stack([gain.take(own[:, k], mode="clip") for k, gain in enumerate(by_value)])
            strong = gains.sum(axis=1, where=(own > 0) & (self._parents == NO_PARENT)) - _SHORTFALL
            best[part] = _best_neighbours(
                places[part],
                twin[part],
                gains,
                self._order,
                (self._rows.codes, own),
                (self._traits, traits[part]),
                self._kinds,
                self._reach,
                self._parents,
                least,
                np.minimum(strong, enough),
            )

        in_chunks(search_chunk, len(codes))
        found = best >= 0
        return best[found], np.repeat(np.arange(len(codes)), found.sum(axis=1))

    def _sort_keys(self, codes: Ints, ordering: int) -> Array:
        """The rows' value ranks packed into 64 bits, with the ordering's leading fields first."""
        keys, room = np.zeros(len(codes), np.uint64), 64
        for k in self._orderings[ordering]:
            ranks = self._vocabularies[k].ranks.view(np.uint64)[codes[:, k]]
            room -= self._vocabularies[k].rank_bits
            keys |= ranks << np.uint64(room) if room >= 0 else ranks >> np.uint64(-room)
            if room <= 0:
                break
        return keys


@kernel
def _best_neighbours(
    places: Ints,
    twin: Ints,
    gains: Floats,
    order: Ints,
    codes: tuple[Ints, Ints],
    traits: tuple[Ints, Ints],
    kinds: Ints,
    reach: Ints,
    parents: Ints,
    least: float,
    strong: Floats,
) -> Ints:
    best = np.full((len(places), _MOST_KEPT), -1, np.int32)
    weights = np.empty(_MOST_KEPT)
    seen = np.full(order.shape[1], -1, np.int32)
    # What a field adds when it is different, similar, equal, or left out. Looking it up avoids branches.
    worth = np.array([_DISAGREEMENT, 0, 0, 0])
    fresh, weight = np.empty(2 * _WINDOW * len(order), np.uint32), np.empty(2 * _WINDOW * len(order))
    indexed, query = codes
    indexed_traits, query_traits = traits
    for j in range(len(places)):
        weights[:], count = least, 0
        if twin[j] >= 0:
            best[j, 0], weights[0], seen[twin[j]] = twin[j], np.inf, j
        for ordering in range(len(order)):
            for position in range(max(places[j, ordering] - _WINDOW, 0), min(places[j, ordering] + _WINDOW, len(seen))):
                i = fresh[count] = order[ordering, position]
                count += seen[i] != j
                seen[i] = j
        weight[:count] = 0
        for k in range(len(kinds)):
            code, trait, kind, parent = query[j, k], query_traits[j, k], kinds[k], parents[k]
            if code == 0:
                continue
            worth[1], worth[2] = max(min(gains[j, k] - 3, _MOST_FOR_SIMILAR), _DISAGREEMENT), gains[j, k]
            implying = query[j, parent] if parent != NO_PARENT and query[j, parent] != 0 else -1
            for n in range(count):
                row = fresh[n]
                level = unequal_level(kind, indexed_traits[row, k], trait, reach[k]) if kind else DIFFERENT
                case = int(level != DIFFERENT)
                if kind >= FINELY_GRADED:
                    worth[1] = min(_PER_GRADE * (LEVELS - level), gains[j, k])
                left_out = (indexed[row, k] == 0) | (indexed[row, max(parent, 0)] == implying)
                weight[n] += worth[max(case, 2 * (indexed[row, k] == code), 3 * left_out)]
        for n in range(count):
            slot = _MOST_KEPT - 1
            if weight[n] > weights[slot]:
                while slot > 0 and weights[slot - 1] < weight[n]:
                    weights[slot], best[j, slot] = weights[slot - 1], best[j, slot - 1]
                    slot -= 1
                weights[slot], best[j, slot] = weight[n], fresh[n]
        for slot in range(_BEST_FEW, _MOST_KEPT):
            if weights[slot] < strong[j]:
                best[j, slot] = -1
    return best
