"""Each link's chance of being false, with the error of that chance. `docs/method.md` has the numbered equations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.arrays import Floats, at_or_above, ratio
from fdrbench.estimator import unexplained
from fdrbench.estimator.alignment import align
from fdrbench.estimator.errors import own_variance, shared_error
from fdrbench.estimator.real_decoys import Posterior, calibrate
from fdrbench.estimator.reference import Reference
from fdrbench.stats.links import Links
from fdrbench.stats.noise import PARTS, bounds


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
        base, posterior, slices = self._base, self.posterior, max(len(scan), 1)
        runs, kept = align(base, runs)
        to_decoys = [run[run.large >= self._size] for run in runs]
        repeat, fake = np.repeat(np.arange(len(runs)), list(map(len, to_decoys))), Links.join(to_decoys)
        records = decoys.iloc[fake.large - self._size + repeat * (len(decoys) // len(runs))]
        faint_fake = self._reference.likeness(self._reference.compare(fake.small, records)) < unexplained.LIKENESS
        base_slice, fake_slice = (np.maximum(np.searchsorted(scan, x.score, side="right") - 1, 0) for x in (base, fake))

        false, noise, which = posterior.false, np.zeros(len(base)), self._unexplained
        false[which], noise[which] = unexplained.borne_out(
            false[which],
            np.minimum(posterior.states.singles + posterior.states.small_taken, false)[which],
            base_slice[which],
            np.bincount(fake_slice[faint_fake], minlength=slices),
            posterior.large_singles / len(decoys),
        )
        # One field cannot show its own errors: a wrong number that is someone else's looks like a right one.
        error = shared_error(false, posterior, self._faint, copying) if self._fields > 1 else np.ones(len(base))
        parts = false, own_variance(false, posterior) + noise, error, posterior.duplicate
        links = {"score": base.score, **dict(zip(PARTS, parts, strict=True)), "decoy_variance": noise, "lost": 1 - kept}
        links |= {"reference": posterior.reference, "kin": np.maximum(false - posterior.reference, 0)}

        band = unexplained.bands(np.bincount(base_slice, false, slices))
        in_band = np.bincount(band[base_slice], false, band.max() + 1) * len(runs)
        stands_for = ratio(in_band, np.bincount(band[fake_slice], minlength=len(in_band)))[band[fake_slice]]
        decoy_links = {"repeat": repeat, "row": fake.small, "score": fake.score, "false_links": stands_for}
        return FalseLinks(pd.DataFrame(links), pd.DataFrame(decoy_links))
