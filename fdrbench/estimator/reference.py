"""The reference model: how much likelier a pair's likeness is in a match than between strangers.

It is a Fellegi-Sunter model of the real files, whatever the linker was. `docs/method.md` has the numbered equations.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fdrbench.core.arrays import PAIRS_PER_TASK, Bools, Floats, Ints, in_chunks
from fdrbench.core.links import Links
from fdrbench.estimator.crossings import crossing_rate, uncrossed
from fdrbench.estimator.crowding import crowding, expected_sharing, others_sharing
from fdrbench.estimator.dependence import Dependence
from fdrbench.estimator.frequencies import stranger_frequencies
from fdrbench.estimator.relatives import personal_fields
from fdrbench.matching.beliefs import fit_beliefs
from fdrbench.matching.comparer import Agreements, Comparer
from fdrbench.matching.counts import level_totals
from fdrbench.matching.levels import EQUAL
from fdrbench.matching.model import Model, fit_model, likelihood_ratios, starting_m

# A pair with lower odds adds nothing to any sum. Among very many pairs, the bar is higher, to bound time and memory.
_LEAST_ODDS, _LEAST_AMONG_MANY, _MANY_PAIRS = 1e-4, 1e-2, 2_000_000
# With matches for a smaller share of the small file, EM has lost its way, as it does on one field.
_FEWEST_MATCHES = 0.02


@dataclass(frozen=True)
class Evidence:
    """Pairs of distinct rows: the model's own candidates, and then the links that are not among them."""

    pairs: Agreements
    candidates: int
    #: Each link's position among the pairs.
    of_link: Ints
    #: Each pair's likelihood ratio, and each candidate's once the partner of its small record is out of the large file.
    ratios: Floats
    decoy_ratios: Floats
    #: Each pair's ratio per record of the large file, without crowding, which would take duplicates for strangers.
    likeness: Floats
    #: What dependence between the fields divided each pair's ratio by.
    lifts: Floats


class Reference:
    """The model, fitted by EM under the one-to-one constraint."""

    def __init__(self, comparer: Comparer, large: pd.DataFrame, found: Agreements, links: Links) -> None:
        """`links` join the candidates `found` for the fit, since they may hold matches that the search missed."""
        self._comparer, self._large = comparer, large
        self._frequencies = frequencies = stranger_frequencies(found)
        self._dependence = Dependence(comparer, found, frequencies)
        self.profiles, self.personal = self._dependence.profiles, personal_fields(large, comparer.fields)
        # This first fit knows nothing of rivals, and an m that it took to 0 would stay there, so m starts afresh.
        m = starting_m(found.fields, level_totals(found), found.small.records)
        start = replace(fit_model(found), m=m, restrained=False)
        if many := len(found.levels) > _MANY_PAIRS:
            found = _hopeful(found, start, frequencies)
        candidates, found = len(found.levels), self._with_links(found, links)[0]
        lifts, classes = self._dependence.lifts(found), (self.profiles[0].classes, self.profiles[1].classes)
        fit = fit_beliefs(found, start, frequencies, lifts, classes)
        if fit[0].matches < _FEWEST_MATCHES * found.small.records:
            start = replace(start, matches=found.small.records / 2, restrained=True)
            fit = fit_beliefs(found, start, frequencies, lifts, classes)
        self.model, self.pairing, _ = fit
        odds = likelihood_ratios(found, self.model, frequencies) / lifts * self.pairing.odds(found)
        self._candidates = found[np.flatnonzero(odds[:candidates] > (_LEAST_AMONG_MANY if many else _LEAST_ODDS))]

    def evidence(self, links: Links, variants: Floats | float = 0.0) -> Evidence:
        """Equations 1 and 2, for the candidates and these links. `variants` are the links' ratios by other records."""
        found, count = self._candidates, len(self._candidates.levels)
        pairs, of_link = self._with_links(found, links)
        lifts = self._dependence.lifts(pairs)
        # With every unequal value taken as missing, this is the lift of the shared values alone.
        shared_lifts = self._dependence.lifts(replace(pairs, levels=(pairs.levels == EQUAL).astype(np.uint8)))
        uncrowded = likelihood_ratios(pairs, self.model, self._frequencies) / lifts
        odds = uncrowded * self.pairing.odds(pairs)
        in_small, in_large = others_sharing(pairs, odds / (1 + odds))

        def ratios(part: slice, frequencies: Floats, others: Floats) -> Floats:
            crowds = crowding(others[part], expected_sharing(pairs[part], frequencies) * shared_lifts[part])
            return likelihood_ratios(pairs[part], self.model, frequencies) / (lifts[part] * crowds)

        own = ratios(slice(None), self._frequencies, in_small + in_large)
        as_decoys = ratios(slice(count), stranger_frequencies(found, 1), in_small + np.maximum(in_large - 1, 0))
        linked = np.unique(of_link)
        own[linked] += self._crossed_ratios(pairs[linked]) / lifts[linked]
        for each in (own, uncrowded) if np.any(variants) else ():
            np.maximum.at(each, of_link, variants / lifts[of_link])
        return Evidence(pairs, count, of_link, own, as_decoys, uncrowded / pairs.large.records, lifts)

    def record_ratios(self, small: pd.DataFrame, large: pd.DataFrame, links: Links) -> tuple[Floats, Bools]:
        """The likelihood ratio of each pair of these records, and whether they are their link's typical ones."""
        left, right, found = self._comparer.rows_of(small), self._comparer.rows_of(large), self._candidates
        pairs = self._comparer.of_pairs(replace(found, small=left, large=right), left.of_record, right.of_record)
        typical = (left.keys[left.of_record] == found.small.keys[found.small.of_record[links.small]]) & (
            right.keys[right.of_record] == found.large.keys[found.large.of_record[links.large]]
        )
        return self._ratios(pairs), typical

    def likeness(self, pairs: Agreements) -> Floats:
        """Each pair's likelihood ratio with independent fields, per record of the large file."""
        return self._ratios(pairs) / self._candidates.large.records

    def decoy_likeness(self, small: Ints, decoys: pd.DataFrame, decoy: Ints) -> Floats:
        """`likeness`, of these records of the small file, each with its `decoy`."""
        rows = self._comparer.rows_of(decoys)
        found = replace(self._candidates, large=rows)
        left, right = found.small.of_record[small], rows.of_record[decoy]
        parts = (slice(start, start + PAIRS_PER_TASK) for start in range(0, len(left) + 1, PAIRS_PER_TASK))
        return np.concatenate(
            [self.likeness(self._comparer.of_pairs(found, left[part], right[part])) for part in parts]
        )

    def _with_links(self, found: Agreements, links: Links) -> tuple[Agreements, Ints]:
        """The pairs `found` and then the links that are not among them, with each link's position."""
        count, linked = len(found.levels), found.small.of_record[links.small] << 32 | found.large.of_record[links.large]
        position = found.positions(linked)
        number, keys = pd.factorize(linked[position < 0])
        position[position < 0] = count + number
        return found.joined(self._comparer.of_pairs(found, (keys >> 32).astype(np.int32), keys & 0xFFFFFFFF)), position

    def _crossed_ratios(self, pairs: Agreements) -> Floats:
        """What each pair's likelihood ratio gains from the chance that two of its names are in each other's place."""
        ratios = np.zeros(len(pairs.levels))
        for which, put_right in uncrossed(self._comparer, self._large, pairs):
            ratios[which] += self._ratios(put_right)
        return ratios * crossing_rate((ratios * self.pairing.odds(pairs))[ratios > 0], self.model.matches)

    def _ratios(self, pairs: Agreements) -> Floats:
        """With independent fields, for records that may hold values which the large file lacks."""
        new = max(map(len, self._comparer.vocabularies)) - self._frequencies.shape[1]
        frequencies = np.pad(self._frequencies, ((0, 0), (0, new)))
        frequencies[frequencies == 0] = 1 / self._candidates.large.records
        return likelihood_ratios(pairs, self.model, frequencies)


def _hopeful(found: Agreements, model: Model, frequencies: Floats) -> Agreements:
    """The pairs whose odds a better fit might lift past the bar for very many."""

    def hopeful(part: slice) -> Bools:
        odds = likelihood_ratios(pairs := found[part], model, frequencies) * model.prior_odds
        return odds * pairs.copies > _LEAST_AMONG_MANY / 5

    return found[np.flatnonzero(np.concatenate(in_chunks(hopeful, len(found.levels), PAIRS_PER_TASK)))]
