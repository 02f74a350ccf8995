"""Each link's chance of being false, with the error of that chance. `docs/method.md` has the numbered equations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.arrays import Floats, Ints, at_or_above, ratio
from fdrbench.estimator import unexplained
from fdrbench.estimator.alignment import align
from fdrbench.estimator.real_decoys import Posterior, calibrate
from fdrbench.estimator.reference import Reference
from fdrbench.stats.links import Links
from fdrbench.stats.noise import PARTS, bounds

#: The constants of equation 9, which were fitted to the errors on real files.
CLUSTERING, OF_DOUBT, OF_REAL, OF_SYNTHETIC, OF_FAINT, OF_COPYING = 1.5, 0.08, 0.2, 0.5, 0.15, 0.5


@dataclass(frozen=True)
class FalseLinks:
    """The estimate, link by link."""

    #: One row per decoy-free link: its score, the noise model's `PARTS`, and the diagnostics' parts.
    links: pd.DataFrame
    #: One row per link to a synthetic decoy, with the false links that it stands for.
    decoy_links: pd.DataFrame

    def at(self, thresholds: Floats) -> pd.DataFrame:
        """The estimate's columns of the curve."""
        scores = self.links["score"].to_numpy()
        links = at_or_above(scores, thresholds)
        total = {name: at_or_above(scores, thresholds, self.links[name].to_numpy()) for name in self.links.columns[1:]}
        low, high = bounds(total, links)
        columns = {"fdr": total["false_probability"], "fdr_low": low, "fdr_high": high}
        columns |= {"fdr_reference": total["reference"], "model_error": total["false_error"]}
        columns |= {"decoy_error": np.sqrt(total["decoy_variance"]), "disturbance": total["lost"]}
        shares = {name: np.clip(ratio(count, links), 0, 1) for name, count in columns.items()}
        counts = {"kin_links": total["kin"], "duplicate_links": total["duplicate_probability"]}
        return pd.DataFrame(shares | counts)


class Estimator:
    """What the real files say of the decoy-free links. It does not change as repeats are added."""

    def __init__(self, reference: Reference, base: Links) -> None:
        self._reference, self._base = reference, base
        evidence = reference.evidence(base)
        self.posterior: Posterior = calibrate(reference, evidence)
        linked = evidence.pairs[evidence.of_link]
        self._faint = reference.likeness(linked) < unexplained.LIKENESS
        self._unexplained = self._faint & (evidence.of_link >= evidence.candidates) & unexplained.imitable(linked)
        self._size, self._fields = evidence.pairs.large.records, len(evidence.pairs.fields)

    def false_links(self, runs: Sequence[Links], decoys: pd.DataFrame, scan: Floats, copying: float) -> FalseLinks:
        """`decoys` are those of all the `runs` in turn, and `scan` slices the scores of the decoy-free run."""
        base, posterior, states = self._base, self.posterior, self.posterior.states
        runs, kept = align(base, runs)
        to_decoys = [run[run.large >= self._size] for run in runs]
        repeat, fake = np.repeat(np.arange(len(runs)), list(map(len, to_decoys))), Links.join(to_decoys)
        records = decoys.iloc[fake.large - self._size + repeat * (len(decoys) // len(runs))]
        unexplained_fake = self._reference.likeness(self._reference.compare(fake.small, records)) < unexplained.LIKENESS
        base_slice, fake_slice = (np.maximum(np.searchsorted(scan, x.score, side="right") - 1, 0) for x in (base, fake))
        slices = max(len(scan), 1)

        calibrated = np.clip(1 - states.match - posterior.duplicate, 0, 1)
        false, noise = calibrated.copy(), np.zeros(len(base))
        which = self._unexplained
        false[which], noise[which] = _borne_out(
            calibrated[which],
            np.minimum(states.singles + states.small_taken, calibrated)[which],
            base_slice[which],
            np.bincount(fake_slice[unexplained_fake], minlength=slices),
            posterior.large_singles / len(decoys),
        )

        # Only the part of a link's doubt that is about two singles rests on the decoys.
        doubt, of_singles = false * (1 - false), states.singles / np.maximum(1 - states.match, states.singles + 1e-300)
        reference = np.clip(1 - posterior.uncalibrated - posterior.duplicate, 0, 1)
        errors = (
            OF_DOUBT * doubt * np.sqrt(1 + posterior.weight * of_singles),
            OF_REAL * (calibrated - reference),
            OF_SYNTHETIC * np.sqrt(np.maximum(calibrated - false, 0) * false),
            OF_FAINT * false * of_singles * self._faint,
            OF_COPYING * np.sqrt(copying) * false * of_singles,
            # The model gives each record one partner, so it fits the less, the more people have several records.
            min(max(posterior.duplicates), 1) * false / 2,
            posterior.namesake / 2,
        )
        variance = CLUSTERING * doubt + posterior.weight * doubt * of_singles + noise
        # One field cannot show its own errors: a wrong number that is someone else's looks like a right one.
        error = np.sqrt(sum(part**2 for part in errors)) if self._fields > 1 else np.ones(len(base))
        links = {"score": base.score} | dict(zip(PARTS, (false, variance, error, posterior.duplicate), strict=True))
        links |= {"reference": reference, "kin": np.maximum(false - reference, 0), "lost": 1 - kept}

        band = unexplained.bands(np.bincount(base_slice, false, slices))
        in_band = np.bincount(band[base_slice], false, band.max() + 1) * len(runs)
        stands_for = ratio(in_band, np.bincount(band[fake_slice], minlength=len(in_band)))[band[fake_slice]]
        decoy_links = {"repeat": repeat, "row": fake.small, "score": fake.score, "false_links": stands_for}
        return FalseLinks(pd.DataFrame(links | {"decoy_variance": noise}), pd.DataFrame(decoy_links))


def _borne_out(false: Floats, chance: Floats, slices: Ints, decoy_links: Ints, unit: float) -> tuple[Floats, Floats]:
    """Equation 8: unexplained links' chances of being false, and the variance that the decoys' noise adds to each.

    `chance` is the part that decoys imitate, `slices` places each link, and `decoy_links` counts by slice.
    """
    band = unexplained.bands(np.bincount(slices, chance, len(decoy_links)))
    expected = np.bincount(band[slices], chance, band.max() + 1)
    excess, noise = unexplained.shortfall(expected, np.bincount(band, decoy_links), unit)
    per_chance = np.where(excess > 0, noise / (expected + 1e-9), 0)
    return unexplained.lowered(false, chance, band[slices], excess), chance * per_chance[band[slices]]
