"""The columns of the curve that come from counting links: the published estimators, and the labels' scores."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Floats, at_or_above, ratio
from fdrbench.core.links import Links, Repeat
from fdrbench.estimator import published
from fdrbench.harness.trial import Trial
from fdrbench.inputs.truth import Truth


@dataclass(frozen=True)
class Counts:
    """Columns by threshold, and by repeat and threshold."""

    curve: pd.DataFrame
    repeats: dict[str, Array]


def count_links(trial: Trial, thresholds: Floats, truth: Truth | None) -> Counts:
    """Count a trial's links at ascending thresholds. Labels add their columns after the others."""
    size = len(trial.files.large)
    # With no repeats, every figure that rests on them is undefined.
    share, shape = trial.decoys_per_run / size or np.nan, (len(trial.runs), len(thresholds))
    counted = np.reshape([_count(run, trial, truth, thresholds) for run in trial.runs], (shape[0], 4, shape[1]))
    decoy, real, *scores = counted.transpose(1, 0, 2)
    pooled = decoy.sum(axis=0), real.sum(axis=0), share
    curve = {
        "fdr_ratio": published.fdr_ratio(*pooled),
        "fdr_combined": published.fdr_combined(*pooled),
        "fdr_model": published.fdr_model(trial.base.score, thresholds) if trial.scale == "probability" else np.nan,
        "decoy_links": pooled[0].astype(np.int64),
        "condition_2": published.condition_2(*pooled) if trial.runs else np.nan,
    }
    repeats: dict[str, Array] = {
        "real_links": real.astype(np.int64),
        "decoy_links": decoy.astype(np.int64),
        "fdr_ratio": published.fdr_ratio(decoy, real, share),
        "fdr_combined": published.fdr_combined(decoy, real, share),
    }
    if truth is not None:
        true, labelled = score_links(trial.base, trial, truth, thresholds)
        repeats["true_fdr"] = 1 - ratio(*scores)
        false = np.where(real > 0, repeats["true_fdr"] * real, 0)
        repeats["condition_3"] = published.condition_3(decoy, false, share, len(trial.files.small) * size)
        curve |= {
            "true_fdr": ratio(labelled - true, labelled),
            "true_recall": ratio(true, len(truth)),
            "condition_3": ratio(repeats["condition_3"].sum(axis=0), shape[0]),
            "labelled_links": labelled.astype(np.int64),
        }
    return Counts(pd.DataFrame(curve), repeats)


def _count(run: Repeat, trial: Trial, truth: Truth | None, thresholds: Floats) -> list[Floats]:
    """A repeat's links to decoys and to real records and, given labels, `score_links` of the latter."""
    (kept, scores), fake = run.shared(trial.base), run.others.large >= len(trial.files.large)
    counts = [
        at_or_above(part, thresholds) for part in (run.others.score[fake], np.append(scores, run.others.score[~fake]))
    ]
    if truth is None:
        return counts * 2
    real = Links.join([replace(trial.base[kept], score=scores), run.others[~fake]])
    return [*counts, *score_links(real, trial, truth, thresholds)]


def score_links(links: Links, trial: Trial, truth: Truth, thresholds: Floats) -> tuple[Floats, Floats]:
    """The true links, and the links whose status the labels decide."""
    rows = trial.files.orient(links.small, links.large)
    true, decided = (at_or_above(links.score[test(*rows)], thresholds) for test in (truth.holds, truth.decides))
    return true, decided
