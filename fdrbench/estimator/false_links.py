"""The number of false links in the decoy-free run, at any threshold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.arrays import Floats, Ints, at_or_above, ratio
from fdrbench.estimator import calibration
from fdrbench.estimator.alignment import align
from fdrbench.estimator.calibration import FACTORS, UNCHANGED, DecoyCounts
from fdrbench.estimator.intervals import interval, own_variance
from fdrbench.estimator.reference import Reference
from fdrbench.stats.links import Links


@dataclass(frozen=True)
class FalseLinks:
    """The estimate, link by link."""

    #: One row per decoy-free link: its score, its chance of being false, and the diagnostics' parts.
    links: pd.DataFrame
    #: One row per link to a decoy, with the false links that it stands for.
    decoy_links: pd.DataFrame
    #: Ascending scores, and the variance that the decoys' noise gives the false links at or above each.
    scan: Floats
    decoy_variance: Floats
    #: The most false links that one link to a decoy can stand for.
    unit: float
    #: As in `Reference`.
    dependence: float

    def at(self, thresholds: Floats) -> pd.DataFrame:
        """The estimate's columns of the curve."""
        scores = self.links["score"].to_numpy()
        links = at_or_above(scores, thresholds)
        total = {name: at_or_above(scores, thresholds, self.links[name].to_numpy()) for name in self.links.columns[1:]}
        slices = np.maximum(np.searchsorted(self.scan, thresholds, side="right") - 1, 0)
        noise = np.append(self.decoy_variance, 0)[slices]
        false = total["false"]
        variance = noise + total["variance"] + own_variance(total, links, self.dependence)
        low, high = interval(false, variance, total["duplicate"], self.unit)
        columns = {"fdr": false, "fdr_low": low, "fdr_high": high, "fdr_reference": total["reference"]}
        columns |= {"decoy_error": np.sqrt(noise), "disturbance": total["lost"]}
        shares = {name: np.clip(ratio(count, links), 0, 1) for name, count in columns.items()}
        return pd.DataFrame(shares | {"kin_links": total["kin"], "duplicate_links": total["duplicate"]})


def estimate_false_links(
    reference: Reference, base: Links, runs: Sequence[Links], sizes: tuple[int, int], scan: Floats
) -> FalseLinks:
    """`sizes` counts the large file's real records and each repeat's decoys. `scan` slices the scores of `base`."""
    (size, per_repeat), repeats = sizes, len(runs)
    runs, kept = align(base, runs)
    real, decoys = (Links.join([run[(run.large >= size) == fake] for run in runs]) for fake in (False, True))
    repeat = np.repeat(np.arange(repeats), [np.count_nonzero(run.large >= size) for run in runs])
    slices = max(len(scan), 1)

    def slice_of(links: Links) -> Ints:
        return np.maximum(np.searchsorted(scan, links.score, side="right") - 1, 0)

    base_slice, decoy_slice = slice_of(base), slice_of(decoys)
    which, parts = reference.explain(np.append(base.small, real.small), np.append(base.large, real.large))
    rest = parts.true + parts.other

    # Within a repeat, a decoy and a real record with no partner are linked equally often.
    weights = reference.resemblance.weights(decoys.large - size + repeat * per_repeat)
    cell, cells = pd.factorize(which[len(base) :] * slices + slice_of(real))
    pair, copies = cells // slices, np.bincount(cell, minlength=len(cells)) / repeats
    predicted, squares = calibration.tabulate(cells % slices, slices, copies, parts.chance[pair], rest[pair])
    band, paths = _calibrate(reference, predicted, squares, decoy_slice, weights, per_repeat * repeats)

    # A link is true if it is no chance likeness and, failing that, not false in another way.
    pair = which[: len(base)]
    chance, rest, otherwise_true = parts.chance[pair], rest[pair], (parts.true / rest)[pair]
    posterior = np.array([np.bincount(path, minlength=len(FACTORS)) / len(path) for path in paths])
    no_chance = 1 - calibration.mean_shares(band[base_slice], posterior, chance, rest)
    false = 1 - otherwise_true * no_chance
    by_factor = calibration.tabulate(base_slice, slices, otherwise_true, chance, rest)[0]
    by_path = np.cumsum(np.take_along_axis(by_factor, paths[band], axis=1)[::-1], axis=0)[::-1]

    links = {"score": base.score, "false": false, "variance": false * (1 - false), "reference": 1 - parts.true[pair]}
    links |= {"lost": 1 - kept, "kin": parts.kin[pair] / rest * no_chance, "duplicate": parts.duplicate[pair]}
    in_band = np.bincount(band[base_slice], false, band.max() + 1) * repeats
    stands_for = weights * ratio(in_band, np.bincount(band[decoy_slice], weights, len(in_band)))[band[decoy_slice]]
    decoy_links = {"repeat": repeat, "row": decoys.small, "score": decoys.score, "false_links": stands_for}
    noise, most = by_path.var(axis=1), size / (per_repeat * repeats)
    return FalseLinks(pd.DataFrame(links), pd.DataFrame(decoy_links), scan, noise, most, reference.dependence)


def _calibrate(
    reference: Reference, predicted: Floats, squares: Floats, decoy_slice: Ints, weights: Floats, decoys: int
) -> tuple[Ints, Ints]:
    """Each slice's band, and draws of each band's factor. `decoys` counts those of all the repeats."""
    seen, variance = (np.bincount(decoy_slice, weights**n, len(predicted)).astype(np.float64) for n in (1, 2))
    doubt, overall = (predicted - squares)[:, UNCHANGED] + 1e-9, 1.0
    # If chance likenesses are commoner than the model thought, so are records with no partner.
    for _ in range(2):
        unit = reference.unmatched(overall) / decoys
        counts = DecoyCounts(unit * seen, unit**2 * variance, unit)
        band = calibration.bands((predicted[:, UNCHANGED] + counts.links) / 2)
        paths = calibration.sample_factors(band, counts, predicted, squares)
        overall = np.exp(np.average(np.log(FACTORS)[paths].mean(axis=1)[band], weights=doubt))
    return band, paths
