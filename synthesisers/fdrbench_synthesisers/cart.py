"""Sequential trees, after synthpop (Nowok, Raab and Dibben, 2016)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pydantic

from fdrbench.core.arrays import Floats, Ints, in_threads, value_ranks
from fdrbench.core.seeds import generator
from fdrbench.plugins.contracts import Options, Sample, Synthesiser, from_donors
from fdrbench_synthesisers.dates import DateMover
from fdrbench_synthesisers.trees import Tree, honest_pair, mixture_weights, node_sizes

_BANDS = 16


class CartOptions(Options):
    #: The fewest rows in a leaf, as in synthpop, whose default is 5. Unset, the data choose the sizes.
    leaf_size: int | None = pydantic.Field(None, ge=1)


@dataclass(frozen=True)
class _Step:
    """How one field is drawn: from a neighbourhood of a random size, in a random one of the trees."""

    trees: list[Tree]
    sizes: Ints
    weights: Floats


class Cart(Synthesiser[CartOptions]):
    """Sequential trees: each field comes from a donor who resembles the decoy on the fields before it."""

    options_model = CartOptions

    def fit(self, records: pd.DataFrame) -> None:
        self._records, self._ranks = records, value_ranks(records)
        self._order = np.arange(len(self.fields))
        if self.options.leaf_size is None:
            # Fields with many values go first. Drawn last, they would complete near-copies of their donors.
            self._order = np.argsort(-self._ranks.max(axis=0), kind="stable")
            self._move_dates = DateMover(records)
        self._steps = in_threads(self._fit_step, len(self._order) - 1)

    def sample(self, size: int, rng: np.random.Generator) -> Sample:
        donors = rng.integers(len(self._records), size=(size, len(self._order)))
        for position, step in enumerate(self._steps, start=1):
            earlier = self._order[:position]
            features = np.ascontiguousarray(self._ranks[donors[:, earlier], earlier])
            chosen = rng.integers(len(step.trees), size=size)
            least = rng.choice(step.sizes, size, p=step.weights)
            for number, tree in enumerate(step.trees):
                mine = chosen == number
                start, rows = tree.neighbourhoods(features[mine], least[mine])
                donors[mine, self._order[position]] = tree.rows[start + rng.integers(rows)]
        sample = from_donors(self._records, donors)
        return sample if self.options.leaf_size else self._move_dates(sample, rng)

    def _fit_step(self, step: int) -> _Step:
        field = self._order[step + 1]
        features, targets = (np.ascontiguousarray(self._ranks[:, self._order[: step + 1]]), self._targets(field))
        if self.options.leaf_size is not None or len(features) < 4:
            tree = Tree.grow(features, targets, np.arange(len(features)), self.options.leaf_size or 2)
            return _Step([tree], np.array([1]), np.ones(1))
        pair, sizes = honest_pair(features, targets, generator(self.seed, step)), node_sizes(len(features))
        hits = [tree.held_out_hits(features, target, unseen, sizes) for tree, unseen in pair for target in targets]
        return _Step([tree for tree, _ in pair], sizes, mixture_weights(np.concatenate(hits)))

    def _targets(self, field: int) -> list[Ints]:
        """A field's values and, for numbers and dates, broad bands that let the tree see gradual trends."""
        ranks = self._ranks[:, field]
        if self._records.dtypes.iloc[field].kind == "O" or ranks.max() <= 2 * _BANDS:
            return [ranks]
        return [ranks, (np.cumsum(np.bincount(ranks)) * _BANDS // (len(ranks) + 1))[ranks]]
