"""Classification trees that cope with any number of classes, and that say how far to trust their leaves.

Library trees keep a count of every class in every node, which 100,000 surnames do not allow. Here a node
is only a run of rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fdrbench.core.arrays import Floats, Ints, kernel

# Columns of the node table. A node's children are at CHILD and CHILD + 1, and a leaf's CHILD is 0.
_FEATURE, _CUT, _CHILD, _START, _SIZE = range(5)
_MOST_CHECKED_ROWS = 5000
# Past this size, growing on more rows costs much and adds little. Every row is still placed in the tree.
_MOST_GROWN_CELLS, _ALWAYS_GROWN_ROWS = 500_000, 50_000


@dataclass(frozen=True)
class Tree:
    """A tree, and all the rows arranged so that each node's rows are consecutive."""

    nodes: Ints
    rows: Ints

    @classmethod
    def grow(cls, features: Ints, targets: Sequence[Ints], training: Ints, leaf_size: int) -> Tree:
        """Split the `training` rows to predict the targets' classes, then drop every row into the tree."""
        columns = np.ascontiguousarray(features[training].T)
        order = np.argsort(columns.astype(np.int64) * len(training) + np.arange(len(training)), axis=1)
        classes = np.array([target[training] for target in targets], np.int32)
        nodes = _grow(columns, classes, order.astype(np.int32), leaf_size)
        return cls(nodes, _populate(nodes, features))

    def neighbourhoods(self, features: Ints, least: Ints) -> tuple[Ints, Ints]:
        """The start and size, in `rows`, of each record's deepest node that has at least `least` rows."""
        node = self.nodes[_descend(self.nodes, features, least.astype(np.int64))]
        return node[:, _START], node[:, _SIZE]

    def held_out_hits(self, features: Ints, target: Ints, held_out: Ints, sizes: Ints) -> Floats:
        """`[row, size]`: the share of a held-out row's neighbours that have its class, at each node size."""
        count = len(self.rows)
        by_class = np.sort(target[self.rows].astype(np.int64) * count + np.arange(count))
        held_out = held_out[:_MOST_CHECKED_ROWS]
        held_out = held_out[np.argsort(target[held_out], kind="stable")]
        base, records = target[held_out].astype(np.int64) * count, features[held_out]
        hits = []
        for least in sizes:
            start, size = self.neighbourhoods(records, np.full(len(records), least))
            same = np.searchsorted(by_class, base + start + size) - np.searchsorted(by_class, base + start)
            hits.append((same - 1) / np.maximum(size - 1, 1))
        return np.column_stack(hits)


def honest_pair(features: Ints, targets: Sequence[Ints], rng: np.random.Generator) -> list[tuple[Tree, Ints]]:
    """Two trees, each grown on at most half of the rows, with the half that it has not seen."""
    halves = np.array_split(rng.permutation(len(features)), 2)
    most = max(_MOST_GROWN_CELLS // features.shape[1], _ALWAYS_GROWN_ROWS)
    return [(Tree.grow(features, targets, halves[k][:most], 1), halves[1 - k]) for k in range(2)]


def node_sizes(rows: int) -> Ints:
    """The neighbourhood sizes to choose among: 2, 4, 8 and so on, up to the whole file."""
    return 2 ** np.arange(1, max(rows - 1, 1).bit_length() + 1)


def mixture_weights(hits: Floats, iterations: int = 60) -> Floats:
    """The mixture of node sizes that gives held-out rows the highest likelihood, by EM."""
    hits = hits[hits.any(axis=1)]
    if len(hits) == 0:
        return np.eye(hits.shape[1])[-1]
    weights = np.ones(hits.shape[1])
    for _ in range(iterations):
        weights = weights * (1 / (hits @ weights) @ hits) / len(hits)
    return weights / weights.sum()


@kernel
def _best_cut(
    values: Ints, rows: Ints, classes: Ints, tally: Ints, scale: Floats, gains: Floats, leaf: int
) -> tuple[float, int]:
    """The best cut of rows sorted by `values`, by the leave-one-out form of the Gini gain."""
    size = len(rows)
    for place in range(size):
        gains[place] = 0.0
    for target in range(len(classes)):
        of_row, agreeing = classes[target], 0
        for place in range(size - 1):
            agreeing += tally[of_row[rows[place]]]
            tally[of_row[rows[place]]] += 1
            gains[place + 1] += scale[target] * agreeing / max(place, 1)
        for place in range(size):
            tally[of_row[rows[place]]] = 0
        agreeing = 0
        for place in range(size - 1, 0, -1):
            agreeing += tally[of_row[rows[place]]]
            tally[of_row[rows[place]]] += 1
            gains[place] += scale[target] * agreeing / max(size - place - 1, 1)
        for place in range(size):
            tally[of_row[rows[place]]] = 0
    best, cut = -np.inf, 0
    for place in range(leaf, size - leaf + 1):
        if values[rows[place]] != values[rows[place - 1]]:
            # Even cuts win ties, and very lopsided ones are a last resort, which keeps the tree shallow.
            smaller = min(place, size - place) / size
            gain = gains[place] * (1.0 if smaller >= 0.02 else 0.5) + 1e-9 * smaller
            if gain > best:
                best, cut = gain, place
    return best, cut


@kernel
def _grow(columns: Ints, classes: Ints, order: Ints, leaf: int) -> Ints:
    count = columns.shape[1]
    nodes = np.zeros((2 * count + 1, 5), np.int32)
    tally, gains = np.zeros(classes.max() + 1, np.int32), np.empty(count)
    scale = np.empty(len(classes))
    for target in range(len(classes)):
        # Each target counts in proportion to how rarely two rows share its class by chance.
        scale[target] = 1 / (np.bincount(classes[target]).astype(np.float64) ** 2).sum() * count**2
    spare = np.empty(count, np.int32)
    nodes[0, _SIZE], made = count, 1
    for node in range(len(nodes)):
        if node == made:
            break
        start, size = nodes[node, _START], nodes[node, _SIZE]
        end, pure = start + size, True
        for place in range(start + 1, end):
            pure = pure and classes[0, order[0, place]] == classes[0, order[0, start]]
        best, feature, cut = -np.inf, -1, 0
        for k in range(0 if pure or size < 2 * leaf else len(columns)):
            if columns[k, order[k, start]] != columns[k, order[k, end - 1]]:
                gain, place = _best_cut(columns[k], order[k, start:end], classes, tally, scale, gains, leaf)
                if gain > best:
                    best, feature, cut = gain, k, place
        if feature < 0:
            continue
        values = columns[feature]
        limit = (values[order[feature, start + cut - 1]] + values[order[feature, start + cut]] - 1) // 2
        for k in range(len(columns)):
            _partition(order[k, start:end], values, limit, spare)
        nodes[node, _FEATURE], nodes[node, _CUT], nodes[node, _CHILD] = feature, limit, made
        nodes[made, _START], nodes[made, _SIZE] = start, cut
        nodes[made + 1, _START], nodes[made + 1, _SIZE] = start + cut, size - cut
        made += 2
    return nodes[:made].copy()


@kernel
def _partition(rows: Ints, values: Ints, limit: int, spare: Ints) -> int:
    """Move the rows whose value is at most `limit` to the front, keeping their order, and count them."""
    left = right = 0
    for place in range(len(rows)):
        row = rows[place]
        low = values[row] <= limit
        rows[left] = spare[right] = row
        left, right = left + low, right + 1 - low
    for place in range(right):
        rows[left + place] = spare[place]
    return left


@kernel
def _populate(nodes: Ints, features: Ints) -> Ints:
    rows, spare = np.arange(len(features)).astype(np.int32), np.empty(len(features), np.int32)
    columns = features.T.copy()
    nodes[0, _SIZE] = len(rows)
    for node in range(len(nodes)):
        child, start, size = nodes[node, _CHILD], nodes[node, _START], nodes[node, _SIZE]
        if child:
            left = _partition(rows[start : start + size], columns[nodes[node, _FEATURE]], nodes[node, _CUT], spare)
            nodes[child, _START], nodes[child, _SIZE] = start, left
            nodes[child + 1, _START], nodes[child + 1, _SIZE] = start + left, size - left
    return rows


@kernel
def _descend(nodes: Ints, features: Ints, least: Ints) -> Ints:
    reached = np.zeros(len(features), np.int64)
    for record in range(len(features)):
        node = 0
        while nodes[node, _CHILD]:
            child = nodes[node, _CHILD] + (features[record, nodes[node, _FEATURE]] > nodes[node, _CUT])
            if nodes[child, _SIZE] < least[record]:
                break
            node = child
        reached[record] = node
    return reached
