"""Each link's chance of being false, with the error of that chance. `docs/method.md` has the numbered equations."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Bools, Floats, Ints, ratio
from fdrbench.core.links import Links, Repeat
from fdrbench.estimator import unexplained
from fdrbench.estimator.alignment import align
from fdrbench.estimator.curve import FalseLinks
from fdrbench.estimator.duplicates import NAMESAKES
from fdrbench.estimator.errors import CLUSTERING, OF_GROUPING, own_variance, shared_error
from fdrbench.estimator.intervals import PARTS
from fdrbench.estimator.missed import Unreturned
from fdrbench.estimator.people import People, between_people, grouping_doubt
from fdrbench.estimator.real_decoys import Posterior, calibrate
from fdrbench.estimator.reference import Reference
from fdrbench.matching.levels import EQUAL

# Where the fields identify a person, they hold a date or an identifier, or this many names.
_NAMES = 2


class Estimator:
    """What the real files say of the decoy-free links, best first. It does not change as repeats are added."""

    def __init__(
        self, reference: Reference, every: Links, people: tuple[People, People], base: Links, of_link: Ints
    ) -> None:
        """`reference` is a model of the typical records of the small file's `people`, and the large file's.

        `base` stands for `every` link, as `screen` says.
        """
        self.reference, self.people, self._every, self._base, self._of_link = reference, people, every, base, of_link
        small, large = people
        self._pairs, self._pair = pairs, pair = between_people(base, small, large)
        ratios, variants = np.zeros(len(base)), np.zeros(len(pairs))
        if small.repeated or large.repeated:
            records = small.records.iloc[base.small], large.records.iloc[base.large]
            ratios, typical = reference.record_ratios(*records, pairs[pair])
            # A pair of people is as alike as the mean of its pairs of records, of which the linked ones are most.
            variants += np.bincount(pair, ratios * ~typical) / (small.sizes[pairs.small] * large.sizes[pairs.large])
        evidence = reference.evidence(pairs, variants)
        self.posterior: Posterior = calibrate(reference, evidence, people)
        self._own_likeness = ratios / evidence.lifts[evidence.of_link][pair] / len(large)
        positions = evidence.of_link[pair][of_link[of_link >= 0]]
        self.unreturned = Unreturned.find(evidence, self.posterior.true, positions, people)
        linked = evidence.pairs[evidence.of_link]
        self._identical = np.asarray((linked.levels <= EQUAL).all(axis=1))
        self._faint = np.maximum(reference.likeness(linked), variants / len(large)) < unexplained.LIKENESS
        self._unexplained = self._faint & (evidence.of_link >= evidence.candidates) & unexplained.imitable(linked)
        kinds = [field.kind for field in linked.fields]
        self._fields, self._if_grouped = len(kinds), np.ones(len(base))
        #: Whether records that are alike must be one person's. A household shares a surname and an address.
        self.identifying = self.posterior.duplicates.identifying and bool(
            {"date", "identifier"} & set(kinds) or kinds.count("name") >= _NAMES
        )

    def allow_for(self, grouped: Estimator) -> None:
        """Let the interval reach down to the estimate that takes alike records for one person's."""
        false = np.append(grouped.posterior.false[grouped._pair], 1.0)[grouped._of_link]
        seen, rows = self._of_link >= 0, len(self._base)
        self._if_grouped = np.bincount(self._of_link[seen], false[seen], rows) / np.bincount(self._of_link[seen])

    def decoys_needed(self, least: float, share: float) -> float:
        """How many synthetic decoys keep their noise to this share of the error in the links from a score up."""
        posterior, kept = self.posterior, self._pairs.score >= least
        false = posterior.false
        shared = shared_error(false, posterior, self._faint, 0.0, unchecked=np.zeros_like(kept))
        variance = own_variance(false, posterior)[kept].sum() + shared[kept].sum() ** 2 + 1
        return float(posterior.large_singles * false[kept & self._unexplained].sum() / (share**2 * variance))

    def false_links(self, runs: Sequence[Repeat], decoys: pd.DataFrame, scan: Floats, copying: float) -> FalseLinks:
        """`decoys` are those of all the `runs` in turn, and `scan` slices the scores of the decoy-free run."""
        posterior, size, slices = self.posterior, len(self.people[1].records), max(len(scan), 1)
        others, lost = align(self._every, runs)
        to_decoys = [run[run.large >= size] for run in others]
        repeat = np.repeat(np.arange(len(runs)), list(map(len, to_decoys)))
        fake = Links.join([self._base[:0], *to_decoys])
        link_slice, pair_slice, fake_slice = (
            np.maximum(np.searchsorted(scan, links.score, side="right") - 1, 0)
            for links in (self._every, self._pairs, fake)
        )

        false, noise, which = posterior.false, np.zeros(len(self._pairs)), self._unexplained
        if runs and which.any():
            decoy = fake.large - size + repeat * (len(decoys) // len(runs))
            faint = self._faint_decoy_links(self.people[0].of_record[fake.small], decoy, decoys)
            false[which], noise[which] = unexplained.borne_out(
                false[which],
                np.minimum(posterior.states.singles + posterior.states.small_taken, false)[which],
                pair_slice[which],
                np.bincount(fake_slice[faint], minlength=slices),
                posterior.large_singles / len(decoys),
            )
        error = shared_error(false, posterior, self._faint, copying, unchecked=which & (not runs))
        # One field cannot show its own errors: a wrong number that is someone else's looks like a right one.
        error = error if self._fields > 1 else np.ones(len(false))
        parts = self._parts(false, noise, error)

        false = parts["false_probability"].to_numpy()[self._of_link]
        band = unexplained.bands(np.bincount(link_slice, false, slices))
        in_band = np.bincount(band[link_slice], false, band.max() + 1) * len(runs)
        stands_for = ratio(in_band, np.bincount(band[fake_slice], minlength=len(in_band)))[band[fake_slice]]
        decoy_links = {"repeat": repeat, "row": fake.small, "score": fake.score, "false_links": stands_for}
        first = np.ones(len(false), bool)
        if any(each.repeated for each in self.people):
            first = ~pd.Index(between_people(self._every, *self.people)[1]).duplicated()
        return FalseLinks(parts, self._of_link, self._every.score, lost, first, pd.DataFrame(decoy_links))

    def _faint_decoy_links(self, person: Ints, decoy: Ints, decoys: pd.DataFrame) -> Bools:
        """Which links to decoys are faint, and the first between their person and their decoy."""
        faint = self.reference.decoy_likeness(person, decoys, decoy) < unexplained.LIKENESS
        return faint & ~pd.Index(person << 32 | decoy).duplicated() if self.people[0].repeated else faint

    def _parts(self, false: Floats, noise: Floats, error: Floats) -> pd.DataFrame:
        """Each link's parts, from the chances and errors of its pair of people. The last row is the screened ones'."""
        (small, large), base, posterior, pair = self.people, self._base, self.posterior, self._pair
        variance, namesakes = own_variance(false, posterior) + noise, NAMESAKES if self.identifying else 1.0
        doubt = grouping_doubt(base, self.people, self._own_likeness) * (1 - false[pair])
        guessed = np.ones(len(false))
        for people, linked in ((small, self._pairs.small), (large, self._pairs.large)):
            guessed *= people.sizes[linked] if people.basis == "fields" else 1
        duplicate = (posterior.duplicate + (1 - false - posterior.duplicate) * (1 - 1 / guessed))[pair]
        duplicate = np.maximum(duplicate - doubt, 0)
        uncounted = np.maximum(false[pair] - self._if_grouped, 0)
        # Two records that look like a match, though their people do not, may have been put with the wrong ones.
        misplaced = (false * (guessed > 1))[pair] * self._own_likeness / (1 + self._own_likeness)
        # A pair of people's k links are all true or all false, so their variances add up to k squared times one's.
        rank = pd.Series(pair).groupby(pair).cumcount().to_numpy() if len(pair) > len(false) else np.zeros_like(pair)
        parts = (
            false[pair] + doubt,
            (variance[pair] + CLUSTERING * doubt * (1 - doubt)) * (2 * rank + 1),
            np.hypot(error[pair], OF_GROUPING * (doubt + misplaced)),
            namesakes * duplicate - uncounted,
        )
        links = {**dict(zip(PARTS, parts, strict=True)), "duplicate": duplicate + uncounted}
        links |= {"decoy_variance": noise[pair] * (2 * rank + 1), "reference": posterior.reference[pair] + doubt}
        links |= {"kin": np.maximum(false - posterior.reference, 0)[pair], "relative": posterior.relatives[pair]}
        links["identical"] = self._identical[pair]
        hopeless = {"false_probability": 1.0, "reference": 1.0}
        return pd.DataFrame({name: np.append(part, hopeless.get(name, 0.0)) for name, part in links.items()})
