"""People whom one file holds more than once. A link to a spare record is true, although it is not the match."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fdrbench.core.arrays import Bools, Floats, dot
from fdrbench.estimator.people import People
from fdrbench.estimator.states import States
from fdrbench.matching.comparer import Agreements
from fdrbench.matching.levels import EQUAL

# Twins, and sons with their father's name, are different people. They are at most about 1 in 100.
NAMESAKES = 0.01
# Where fields are shared by families, real files hold up to a few times the identical strangers that chance gives.
_TIMES_CHANCE = 3.0
# Where both files repeat a person, each record may find a match, and only the pairs between matched records are spare.
# They count for this much in each file, since one pair of twins makes two of them.
_OF_BOTH = 0.25
# Weak fields also cluster different people, so there a file clearly repeats people only if it has under this share of
# the lone records that chance leaves. It may do so if its spare records pass this multiple of chance by this share.
_MOST_LONE, _MAYBE_TIMES_CHANCE, _MAYBE_SPARE = 0.4, 1.4, 0.05
_BAND_EDGES, _ROUNDS = np.geomspace(0.1, 1000, 9), 20


@dataclass(frozen=True)
class Duplicates:
    """Signs that the small file, and the large, repeat people."""

    #: The spare records per match that chance does not explain.
    possible: Floats
    #: Whether different people cannot explain them, and whether only clusters of such people can.
    clear: Bools
    suspected: Bools
    #: Whether a typical match is too alike for strangers.
    identifying: bool

    @classmethod
    def find(cls, pairs: Agreements, states: States, likeness: Floats) -> Duplicates:
        """Duplication strikes rare records as often as common ones, and chance does not, so only rare ones count.

        1 / `likeness` is about the number of strangers who would be as alike by chance.
        """
        identical = (pairs.levels <= EQUAL).all(axis=1)
        matched = states.match * pairs.copies
        weights = matched[identical] + 1e-300
        usual = np.quantile(likeness[identical], 0.5, weights=weights, method="inverted_cdf") if len(weights) else 0
        rare = identical & (likeness >= min(usual, 1 / NAMESAKES))
        matches, by_chance = matched[rare].sum(), dot(matched[rare], 1 / likeness[rare])
        taken = states.large_taken, states.small_taken, states.both_taken
        *one, both = (dot(state[rare], pairs.copies[rare]) for state in taken)
        spare, at_most = np.add(one, _OF_BOTH * both), np.add(one, both)
        # An identical record is spare only if the match is identical too.
        shares = np.maximum(spare - by_chance, 0) / (matches + 1) * (matched.sum() + 1) / (matched[identical].sum() + 1)
        noise, identifying = np.sqrt(np.abs(spare) + 1), bool(usual >= 1 / NAMESAKES)
        suspected = at_most > _MAYBE_TIMES_CHANCE * by_chance + _MAYBE_SPARE * matches + noise
        if identifying:
            return cls(shares, spare > _TIMES_CHANCE * by_chance + NAMESAKES * matches + noise, suspected, True)
        lone = np.array([matched[rare & (rows.counts[row] == 1)].sum() for rows, row in pairs.sides])
        expected = dot(matched[rare], np.exp(-1 / likeness[rare]))
        return cls(shares, suspected & (lone + np.sqrt(expected + 1) < _MOST_LONE * expected), suspected, False)


def left_apart(people: People, spare: Floats, matched: Floats, likeness: Floats) -> Floats:
    """For each pair, the spare people per match that grouping left apart, among pairs of about its likeness.

    They are those whose records were too unlike the rest of their person's, so they are commonest where matches are
    faint. `spare` and `matched` are each pair's expected counts. EM finds the share, and a key leaves none.
    """
    band = np.searchsorted(_BAND_EDGES, likeness)
    most = (people.sizes.mean() - 1) * (people.basis == "fields")
    shares, matches = np.full(len(band), most), np.bincount(band, matched) + 1
    for _ in range(_ROUNDS * bool(most)):
        shares = np.minimum(np.bincount(band, spare * (1 - 1 / (1 + shares * likeness))) / matches, most)[band]
    return shares


def duplicate_chances(states: States, shares: Sequence[Floats | float], likeness: Floats) -> Floats:
    """Each pair's chance of joining one person's records through a duplicate."""
    small, large = (1 - 1 / (1 + share * likeness) for share in shares)
    return states.large_taken * small + states.small_taken * large + states.both_taken * np.minimum(small, large)
