"""One linkage's output, in the form that the statistics use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Bools, Floats, Ints

#: What a score is. It is also the name of its column.
Scale = Literal["probability", "weight"]


@dataclass(frozen=True)
class Links:
    """Pairs of a small-file record and a large-file record. Decoys are numbered after the real records."""

    small: Ints
    large: Ints
    score: Floats

    @classmethod
    def none(cls) -> Links:
        return cls(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))

    @classmethod
    def join(cls, parts: Sequence[Links]) -> Links:
        """The links of several runs, one after another."""
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in ("small", "large", "score")))

    def __len__(self) -> int:
        return len(self.score)

    def __getitem__(self, which: Array | slice) -> Links:
        return Links(self.small[which], self.large[which], self.score[which])

    def best_first(self) -> Links:
        """The same links by falling score, and by position within ties."""
        by_position = self[np.argsort(self.keys)]
        return by_position[np.argsort(-by_position.score, kind="stable")]

    @property
    def keys(self) -> Ints:
        """One integer per pair."""
        return (self.small << 32) | self.large


@dataclass(frozen=True)
class Repeat:
    """One linkage with decoys, held as its changes to the decoy-free links, since it shares most of them."""

    #: One bit for each decoy-free link: whether this run has it too.
    kept: Array
    #: Their scores in this run, unless those are unchanged: `values`, or those at `codes` if there are few.
    values: Floats | None
    codes: Array | None
    #: Its other links, to decoys and to real records.
    others: Links

    @classmethod
    def of(cls, run: Links, base: Links) -> Repeat:
        position, score = pd.Index(base.keys).get_indexer(run.keys), np.full(len(base), np.nan)
        score[position[position >= 0]] = run.score[position >= 0]
        kept = ~np.isnan(score)
        if np.array_equal(score[kept], base.score[kept]):
            return cls(np.packbits(kept), None, None, run[position < 0])
        codes, values = pd.factorize(score[kept])
        if 2 * len(values) > len(codes):
            return cls(np.packbits(kept), score[kept], None, run[position < 0])
        return cls(np.packbits(kept), values, codes.astype(np.min_scalar_type(len(values))), run[position < 0])

    def shared(self, base: Links) -> tuple[Bools, Floats]:
        """Which of the decoy-free links it has, and its own scores for those."""
        kept = np.unpackbits(self.kept, count=len(base)).view(bool)
        values = base.score[kept] if self.values is None else self.values
        return kept, values if self.codes is None else values[self.codes]
