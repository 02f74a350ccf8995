"""Adversarial random forests (Watson, Blesch, Kapar and Wright, 2023)."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pydantic

from fdrbench.core.arrays import Array, Ints, value_ranks
from fdrbench.core.seeds import generator
from fdrbench.plugins.contracts import Options, Sample, Synthesiser, from_donors

_MOST_TRAINING_ROWS = 100_000


class ArfOptions(Options):
    trees: pydantic.PositiveInt = 10
    #: The fewest real records in a leaf. Small leaves give decoys that copy their donors.
    leaf_size: pydantic.PositiveInt = 20
    #: The most forests to grow. Growing stops once real and synthetic records get no harder to tell apart.
    rounds: pydantic.PositiveInt = 10


@dataclass(frozen=True)
class _Leaves:
    """Each tree's rows, arranged by leaf and laid end to end, with the start and size of each place's leaf."""

    rows: Ints
    start: Ints
    size: Ints

    @classmethod
    def of(cls, leaves: Ints) -> _Leaves:
        """Arrange `leaves[tree, row]`."""
        keys = (leaves + np.arange(len(leaves))[:, None] * (leaves.max() + 1)).ravel()
        order, sizes = np.argsort(keys, kind="stable"), np.bincount(keys)
        return cls(order % leaves.shape[1], np.repeat(np.cumsum(sizes) - sizes, sizes), np.repeat(sizes, sizes))

    def donors(self, size: int, fields: int, rng: np.random.Generator) -> Ints:
        """Choose leaves in proportion to their rows, and a donor within the leaf for each field."""
        places = rng.integers(len(self.rows), size=(size, 1))
        return self.rows[self.start[places] + rng.integers(self.size[places], size=(size, fields))]


class Arf(Synthesiser[ArfOptions]):
    """An adversarial random forest: each field comes from a donor in a leaf where fields look independent."""

    options_model = ArfOptions

    def fit(self, records: pd.DataFrame) -> None:
        rng, ranks = generator(self.seed), value_ranks(records).astype(np.float32)
        real = ranks[rng.permutation(len(ranks))[:_MOST_TRAINING_ROWS]]
        self._records, self._leaves = records, _Leaves.of(np.zeros((1, len(ranks)), np.int64))
        best = np.inf
        for _ in range(self.options.rounds):
            synthetic = np.take_along_axis(ranks, self._leaves.donors(len(real), len(self.fields), rng), axis=0)
            trees, accuracy = self._discriminate(real, synthetic, rng)
            if accuracy <= 0.5 or accuracy >= best:
                break
            leaves = [_large_leaves(tree, ranks, self.options.leaf_size) for tree in trees]
            self._leaves, best = _Leaves.of(np.array(leaves)), accuracy

    def sample(self, size: int, rng: np.random.Generator) -> Sample:
        return from_donors(self._records, self._leaves.donors(size, len(self.fields), rng))

    def _discriminate(self, real: Array, synthetic: Array, rng: np.random.Generator) -> tuple[list[Any], float]:
        """Trees that tell real from synthetic records, and their out-of-bag accuracy."""
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(
            self.options.trees,
            min_samples_leaf=self.options.leaf_size,
            oob_score=True,
            random_state=rng.integers(2**31),
        )
        with warnings.catch_warnings():
            # With few trees, some rows are in every bag. They have no votes, and are left out below.
            warnings.filterwarnings("ignore", "Some inputs do not have OOB scores")
            forest.fit(np.vstack([real, synthetic]), labels := np.repeat([0, 1], len(real)))
        votes = forest.oob_decision_function_
        correct = (votes.argmax(axis=1) == labels)[votes.any(axis=1)]
        return [tree.tree_ for tree in forest.estimators_], correct.sum() / max(len(correct), 1)


def _large_leaves(tree: Any, ranks: Array, least: int) -> Ints:
    """Each row's leaf, after leaves with too few real rows have joined the next leaf on their sibling's side."""
    leaves = tree.apply(ranks)
    large = np.flatnonzero(np.bincount(leaves) >= least)
    if len(large) == 0:
        return np.zeros_like(leaves)
    # Nodes are numbered depth first, so a left child follows its parent and precedes its sibling.
    nodes = np.arange(tree.node_count)
    is_left = tree.children_left[nodes - 1] == nodes
    nearest = np.where(is_left, np.searchsorted(large, nodes), np.searchsorted(large, nodes, side="right") - 1)
    return large[nearest.clip(0, len(large) - 1)][leaves]
