"""One linkage's output, in the form that the statistics use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fdrbench.arrays import Array, Floats, Ints


@dataclass(frozen=True)
class Links:
    """Pairs of a small-file record and a large-file record. Decoys are numbered after the real records."""

    small: Ints
    large: Ints
    score: Floats

    @classmethod
    def none(cls) -> "Links":
        return cls(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))

    @classmethod
    def join(cls, parts: Sequence["Links"]) -> "Links":
        """The links of several runs, one after another."""
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in ("small", "large", "score")))

    def __len__(self) -> int:
        return len(self.score)

    def __getitem__(self, which: Array | slice) -> "Links":
        return Links(self.small[which], self.large[which], self.score[which])

    def best_first(self) -> "Links":
        """The same links by falling score, and by position within ties."""
        by_position = self[np.argsort(self.keys)]
        return by_position[np.argsort(-by_position.score, kind="stable")]

    @property
    def keys(self) -> Ints:
        """One integer per pair."""
        return (self.small << 32) | self.large
