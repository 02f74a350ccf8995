"""Calibrate the reference model by real decoys.

Take a record of the small file that has a partner, and think that partner away. What is left is a decoy that nobody
had to invent: it has real values, errors and relatives, and every pair that it is in is false. Its pairs with single
records of the large file show how often two singles look alike. `docs/method.md` has the numbered equations.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Floats, Ints, dot, filled, in_threads
from fdrbench.estimator.duplicates import Duplicates, duplicate_chances, left_apart
from fdrbench.estimator.effects import Effects
from fdrbench.estimator.people import People
from fdrbench.estimator.propensity import Propensity
from fdrbench.estimator.reference import Evidence, Reference
from fdrbench.estimator.relatives import could_be_relatives, relatives_share
from fdrbench.estimator.states import States
from fdrbench.matching.beliefs import Beliefs, propagate
from fdrbench.matching.levels import DIFFERENT

#: The prior precision of an effect on the log odds, for decoys of weight 1, and the rounds of EM. Both were fitted.
RIDGE, ROUNDS = 3.0, 8
#: Rare shared values prove little if a field plainly differs, since relatives share them too. Such a pair starts with
#: these odds against it at least, and only a lack of decoys like it lowers them. It was fitted.
RELATIVES = 0.01
# Relatives are both single, so that floor fades where nearly all records have partners: past these prior odds, per
# record of the large file.
_MOST_PRIOR = 6.0
# Bands of the log odds, from hopeless to certain.
_BAND_EDGES = np.arange(-6.0, 11, 2)
# No decoy stands for more singles than this, so that a few cannot decide the fit.
_MOST_WEIGHT = 30.0
# Messages change little from one round to the next, so a few sweeps keep up with them.
_SWEEPS, _FULL_SWEEPS = 3, 10


@dataclass(frozen=True)
class Posterior:
    """What the real files say of each link, and of themselves."""

    states: States
    #: Each link's chance of being a match before the calibration.
    uncalibrated: Floats
    #: Its chance of being no match, but true all the same, because a file holds its person twice.
    duplicate: Floats
    #: What that would gain if the file's few namesakes were duplicates too.
    namesake: Floats
    #: The expected number of people in both files, and of the large file's records with no partner.
    matches: float
    large_singles: float
    duplicates: Duplicates
    #: How many singles a typical decoy stands for.
    weight: float
    #: Each link's chance of joining relatives who would pass for a match.
    relatives: Floats
    #: For every pair of the evidence, linked or not, its chance of joining one person's records.
    true: Floats

    @property
    def false(self) -> Floats:
        """Each link's chance of being false: equation 7."""
        return np.clip(1 - self.states.match - self.duplicate, 0, 1)

    @property
    def reference(self) -> Floats:
        """The same before the calibration."""
        return np.clip(1 - self.uncalibrated - self.duplicate, 0, 1)


def calibrate(reference: Reference, evidence: Evidence, people: tuple[People, People]) -> Posterior:
    """Equations 3 to 6, by EM from the reference model's own posterior."""
    pairs, link = evidence.pairs, evidence.of_link
    rows, counts = (pairs.small_row, pairs.large_row.astype(np.int32)), (pairs.small.counts, pairs.large.counts)
    odds = evidence.ratios * reference.pairing.odds(pairs)
    beliefs = propagate(rows, counts, odds, _FULL_SWEEPS)
    states = States.of(rows, odds, beliefs)
    uncalibrated, duplicates = states.match[link], Duplicates.find(pairs, states, evidence.likeness)
    likeness = evidence.likeness * ~could_be_relatives(pairs, reference.personal)
    apart = [
        left_apart(file, spare * pairs.copies, states.match * pairs.copies, likeness)
        for file, spare in zip(people, (states.large_taken, states.small_taken), strict=True)
    ]
    # The regression is an estimate's peak of memory, so it is never held together with the states.
    del states

    regression = _Regression(reference, evidence, strangers=pairs.copies / (1 + apart[1] * likeness))
    for number in range(ROUNDS):
        odds = regression.refit(odds, beliefs)
        beliefs = propagate(rows, counts, odds, _SWEEPS if number < ROUNDS - 1 else _FULL_SWEEPS, beliefs)
    weight = regression.weight
    del regression

    states = States.of(rows, odds, beliefs)
    share = relatives_share(pairs, states.match * pairs.copies, reference.personal)
    relatives, states = (states.match * share)[link], states.with_relatives(share)
    duplicate = duplicate_chances(states, apart, likeness)
    ungrouped = np.array([file.basis == "records" for file in people])
    namesake = duplicate_chances(states[link], list(duplicates.possible * ungrouped), likeness[link])
    return Posterior(
        states[link],
        uncalibrated,
        duplicate[link],
        namesake,
        dot(states.match, pairs.copies),
        dot(beliefs.single[1], counts[1]),
        duplicates,
        weight,
        relatives,
        states.match + duplicate,
    )


class _Regression:
    """Matches against the decoys' pairs. It has a row for each pair, and then one for each candidate as a decoy's."""

    def __init__(self, reference: Reference, evidence: Evidence, strangers: Floats) -> None:
        """`strangers` are each pair's copies, less those that a duplicate explains."""
        self._pairs = pairs = evidence.pairs
        self._candidates, self._strangers = evidence.candidates, strangers
        self._files = [
            Propensity(rows, profile, reference.model.matches)
            for rows, profile in zip((pairs.small, pairs.large), reference.profiles, strict=True)
        ]
        ratios, prior = np.append(evidence.ratios, evidence.decoy_ratios), reference.pairing.odds(pairs)
        self._effects = Effects(_terms(self._twice(pairs.patterns[0]), ratios * self._twice(prior)))
        differs = (pairs.levels == DIFFERENT).any(axis=1)
        floor = RELATIVES * differs * np.minimum(prior, _MOST_PRIOR / pairs.large.records)
        self._ratios = 1 / (1 / ratios + self._twice(floor))
        #: How many singles a typical decoy stands for.
        self.weight = 1.0

    def refit(self, odds: Floats, beliefs: Beliefs) -> Floats:
        """The pairs' next odds, from their last and the beliefs that those gave."""
        pairs, count, (small, large) = self._pairs, self._candidates, self._files
        in_threads(lambda side: self._files[side].refit(beliefs.single[side]), 2)
        decoys = self._decoys(odds, beliefs)
        offset = self._twice(small.odds[pairs.small_row] / large.singles[pairs.large_row]) * self._ratios
        # Links that are no candidates take no part: the linker chose them, and no decoy's pairs were chosen so.
        yes, no = np.zeros((2, len(offset)))
        yes[:count], no[len(odds) :] = (beliefs.probability * pairs.copies)[:count], decoys[:count]
        self._effects.refit(offset, yes, no, RIDGE * max(self.weight, 1), sweeps=2)
        return offset[: len(odds)] * self._effects.factors[: len(odds)]

    def _decoys(self, odds: Floats, beliefs: Beliefs) -> Floats:
        """How many pairs of singles each pair stands for as a decoy's. It also sets `weight`."""
        rows = self._pairs.small_row, self._pairs.large_row
        taken = filled(lambda part: States.of(rows, odds, beliefs, part).small_taken, len(odds))
        weights = np.minimum(1 / self._files[0].odds, _MOST_WEIGHT)[rows[0]]
        decoys = taken * self._strangers * weights
        telling = decoys * odds / (1 + odds)
        self.weight = dot(telling, weights) / (telling.sum() + 1e-9)
        return decoys

    def _twice(self, by_pair: Array) -> Array:
        return np.append(by_pair, by_pair[: self._candidates])


def _terms(pattern: Ints, odds: Floats) -> list[Ints]:
    """Groups of pairs: by pattern of agreement, by band of the reference model's odds, and by both."""
    band = np.searchsorted(np.exp(_BAND_EDGES), odds)
    return [pattern, band, pd.factorize(pattern * (len(_BAND_EDGES) + 1) + band)[0]]
