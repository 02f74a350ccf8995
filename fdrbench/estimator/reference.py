"""The reference model: what else might explain a link, whichever linker made it.

Decoys behave like records that have no partner, so they measure only false links to such records. The
model supplies the rest: links to a record that belongs to someone else, to a relative, or to a duplicate.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fdrbench.arrays import Floats, Ints, dot
from fdrbench.estimator.crossings import crossing_rate, uncrossed
from fdrbench.estimator.dependence import Dependence
from fdrbench.estimator.frequencies import stranger_frequencies
from fdrbench.estimator.neighbours import find_pairs, match_chances
from fdrbench.estimator.resemblance import Resemblance
from fdrbench.matching.beliefs import fit_beliefs
from fdrbench.matching.comparer import Comparer, Comparison
from fdrbench.matching.model import Model, fit_model, likelihood_ratios
from fdrbench.plugins.contracts import Sample

# Among very many candidates, the hopeless ones are left out of the fit, as if they had never been found.
_MANY_PAIRS, _LEAST_ODDS = 2_000_000, 1e-4


@dataclass(frozen=True)
class Explanations:
    """Each pair's chances of being `true`, of being a `chance` likeness, and of being false in some `other` way."""

    true: Floats
    #: The large file's record has no partner and is no relative: the case that decoys imitate.
    chance: Floats
    other: Floats
    #: The part of `other` that is due to relatives, and the part of `true` that is due to duplicates.
    kin: Floats
    duplicate: Floats


class Reference:
    """A one-to-one Fellegi-Sunter model of the real files."""

    def __init__(self, comparer: Comparer, large: pd.DataFrame, decoys: pd.DataFrame, yardstick: Sample) -> None:
        self._comparer, self._large = comparer, large
        comparison = comparer.compare(large)
        self._frequencies = stranger_frequencies(comparison)
        self._start = fit_model(comparison)
        if len(comparison.levels) > _MANY_PAIRS:
            odds = self._ratios(comparison, self._start) * self._start.prior_odds
            comparison = comparison[np.flatnonzero(odds * comparison.copies > _LEAST_ODDS)]
        self._comparison = comparison
        within = Comparer(large, comparer.fields, comparer.clean, comparer.parents)
        self.resemblance = Resemblance(within, decoys, yardstick, self._start)
        #: The share of duplicates in the small file and in the large.
        self.duplicates = [self.resemblance.duplicate_share(comparison.small), self.resemblance.duplicates]
        self._dependence = Dependence(comparer, comparison, self._frequencies)
        strangers, relatives = self._commonness(comparison)
        # With dependence allowed for, EM needs no restraint.
        free = replace(self._start, restrained=False)
        self.model, self._pairing, self._beliefs = fit_beliefs(
            comparison, free, self._frequencies, strangers + relatives, self._dependence.classes
        )
        doubt = self._beliefs.probability * (1 - self._beliefs.probability) * comparison.copies
        #: The mean logarithm of what dependence between fields takes off the odds of the pairs that are in doubt.
        self.dependence = dot(doubt, np.log(strangers)) / (doubt.sum() + 1)
        taken = self._beliefs.probability * comparison.small.counts[comparison.small_row]
        self._single = np.clip(1 - np.bincount(comparison.large_row, taken, len(comparison.large)), 1e-12, 1)

    def unmatched(self, factor: float) -> float:
        """How many records of the large file have no partner, if the odds of that are multiplied by `factor`."""
        single = factor * self._single / (1 + (factor - 1) * self._single)
        return max(dot(single, self._comparison.large.counts), 1.0)

    def explain(self, small: Ints, large: Ints) -> tuple[Ints, Explanations]:
        """Each pair of records' position among the distinct pairs of rows, and those pairs' explanations."""
        comparison = self._comparison
        which, keys = pd.factorize(comparison.small.of_record[small] << 32 | comparison.large.of_record[large])
        small_row, large_row = (keys >> 32).astype(np.int32), keys & 0xFFFFFFFF
        pairs = self._comparer.of_pairs(comparison, small_row, large_row)
        strangers, relatives = self._commonness(pairs)
        ratios = self._ratios(pairs, self.model) / (strangers + relatives)
        small_single, large_single = self._beliefs.unmatched[small_row], self._single[large_row]

        # A linker may find pairs that the model never looked at. They need both records to be free.
        candidate = find_pairs(comparison, small_row, large_row)
        prior = self._pairing.odds(pairs) * small_single * large_single
        odds = ratios * prior
        true = np.where(candidate >= 0, np.append(self._beliefs.probability, 0)[candidate], odds / (1 + odds))
        single = np.where(candidate >= 0, large_single, large_single * (1 - true))
        taken = np.clip(1 - true - single, 0, 1)

        # If one record already has a partner, this pair is true all the same when the two are duplicates.
        small_taken = np.clip(1 - small_single / np.maximum(1 - true, 1e-12), 0, 1)
        in_small, in_large = (
            1 - 1 / (1 + share * ratios / rows.records)
            for share, rows in zip(self.duplicates, (comparison.small, comparison.large), strict=True)
        )
        duplicate = taken * in_small + single * small_taken * in_large
        taken, single = taken * (1 - in_small), single * (1 - small_taken * in_large)
        kin = single * relatives / (strangers + relatives)

        crossed = self._crossed_ratios(pairs) / strangers * prior
        crossed *= crossing_rate(crossed[crossed > 0], self.model.matches)
        parts = np.maximum(true + duplicate + crossed, 1e-15), single - kin, taken + kin, kin, duplicate
        return which, Explanations(*(part / (1 + crossed) for part in parts))

    def _crossed_ratios(self, pairs: Comparison) -> Floats:
        """Each pair's likelihood ratio if two of its names are in each other's place, or 0 if they are not."""
        ratios = np.zeros(len(pairs.levels))
        for which, put_right in uncrossed(self._comparer, self._large, pairs):
            # A name that is new to its field is as rare as can be.
            new = max(map(len, self._comparer.vocabularies)) - self._frequencies.shape[1]
            frequencies = np.pad(self._frequencies, ((0, 0), (0, new)))
            ratios[which] += likelihood_ratios(put_right, self.model, frequencies)
        return ratios

    def _commonness(self, pairs: Comparison) -> tuple[Floats, Floats]:
        """How often strangers and relatives show each pair's likeness, as multiples of its chance if independent."""
        pattern, levels = pairs.patterns
        rates = self.resemblance.kin_rates(levels) / match_chances(self._start, levels)
        return self._dependence.lifts(pairs), self._ratios(pairs, self._start) * rates[pattern] / pairs.large.records

    def _ratios(self, pairs: Comparison, model: Model) -> Floats:
        return likelihood_ratios(pairs, model, self._frequencies)
