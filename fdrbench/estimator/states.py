"""What may be true of a pair of records when each has at most one partner."""

from dataclasses import dataclass, replace

import numpy as np

from fdrbench.core.arrays import Floats, Ints
from fdrbench.matching.beliefs import Beliefs


@dataclass(frozen=True)
class States:
    """Each pair's chances of five states, which add up to 1."""

    match: Floats
    #: Neither record has a partner.
    singles: Floats
    #: The small file's record has another partner, and the large file's has none.
    small_taken: Floats
    large_taken: Floats
    both_taken: Floats

    @classmethod
    def of(cls, rows: tuple[Ints, Ints], odds: Floats, beliefs: Beliefs, part: slice = slice(None)) -> States:
        """`odds` favour each pair of (small, large) rows over both its records being single, and gave the `beliefs`."""
        small, large = (single[row[part]] for single, row in zip(beliefs.single, rows, strict=True))
        match = beliefs.probability[part]
        singles = np.minimum(match / odds[part], np.minimum(small, large))
        both_taken = np.maximum(1 - match - small - large + singles, 0)
        return cls(match, singles, large - singles, small - singles, both_taken)

    @property
    def singles_share(self) -> Floats:
        """The chance that both records are single, given that they are no match. Only this part rests on decoys."""
        return self.singles / np.maximum(1 - self.match, self.singles + 1e-300)

    def with_relatives(self, share: Floats) -> States:
        """With this share of each match taken for two singles."""
        return replace(self, match=self.match * (1 - share), singles=self.singles + self.match * share)

    def __getitem__(self, pairs: Ints | slice) -> States:
        return States(*(state[pairs] for state in vars(self).values()))
