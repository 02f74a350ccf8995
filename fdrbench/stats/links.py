"""One linkage's output, in the form that the statistics use."""

from dataclasses import dataclass

from fdrbench.arrays import Array, Floats, Ints


@dataclass(frozen=True)
class Links:
    """Pairs of a small-file record and a large-file record. Decoys are numbered after the real records."""

    small: Ints
    large: Ints
    score: Floats

    def __len__(self) -> int:
        return len(self.score)

    def __getitem__(self, which: Array) -> "Links":
        return Links(self.small[which], self.large[which], self.score[which])

    @property
    def keys(self) -> Ints:
        """One integer per pair."""
        return (self.small << 32) | self.large
