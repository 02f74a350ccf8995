"""People whom one file holds twice. A link to the second record is true, although it is not the match."""

import numpy as np

from fdrbench.arrays import Floats
from fdrbench.estimator.reference import Evidence
from fdrbench.estimator.states import States
from fdrbench.matching.levels import EQUAL

# A stranger this alike is in the large file at most once in so many times. Relatives who share only a surname and
# a place fall short of it.
_BEYOND_CHANCE = 1000.0
# Twins and sons with their father's name are different people, and are at most about 1 in 100.
_NAMESAKES = 0.01


def duplicate_shares(evidence: Evidence, states: States) -> tuple[float, float]:
    """Spare records per match in the small file and in the large, among pairs that chance cannot explain."""
    pairs = evidence.pairs
    certain = (pairs.levels <= EQUAL).all(axis=1) & (evidence.ratios > _BEYOND_CHANCE * pairs.large.records)
    matches, small, large = (
        float(np.sum(state * pairs.copies, where=certain))
        for state in (states.match, states.large_taken, states.small_taken)
    )
    return _clear_share(small, matches), _clear_share(large, matches)


def duplicate_chances(states: States, shares: tuple[float, float], ratios: tuple[Floats, Floats]) -> Floats:
    """Each pair's chance of joining one person's records through a duplicate.

    `ratios` say how much likelier its small record, and its large, is as a copy of the other than as a single.
    """
    small, large = (1 - 1 / (1 + share * ratio) for share, ratio in zip(shares, ratios, strict=True))
    return states.large_taken * small + states.small_taken * large + states.both_taken * small * large


def _clear_share(spare: float, matches: float) -> float:
    """0 unless there are two standard deviations more spare records than namesakes explain."""
    return spare / (matches + 1) if spare > _NAMESAKES * matches + 2 * np.sqrt(max(spare, 0) + 1) else 0.0
