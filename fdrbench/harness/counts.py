"""The columns of the curve that come from counting links: the published estimators, and the labels' scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.arrays import Array, Floats, at_or_above, ratio
from fdrbench.harness.trial import Trial
from fdrbench.inputs.truth import Truth
from fdrbench.stats import published
from fdrbench.stats.links import Links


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
    everything = np.reshape([at_or_above(run.score, thresholds) for run in trial.runs], shape)
    decoy = np.reshape([at_or_above(run.score[run.large >= size], thresholds) for run in trial.runs], shape)
    real = everything - decoy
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
        scores = np.array([score_links(run[run.large < size], trial, truth, thresholds) for run in trial.runs])
        scores = scores.reshape(shape[0], 2, shape[1])
        repeats["true_fdr"] = 1 - ratio(scores[:, 0], scores[:, 1])
        false = np.where(real > 0, repeats["true_fdr"] * real, 0)
        repeats["condition_3"] = published.condition_3(decoy, false, share, len(trial.files.small) * size)
        curve |= {
            "true_fdr": ratio(labelled - true, labelled),
            "true_recall": ratio(true, len(truth)),
            "condition_3": ratio(repeats["condition_3"].sum(axis=0), shape[0]),
            "labelled_links": labelled.astype(np.int64),
        }
    return Counts(pd.DataFrame(curve), repeats)


def score_links(links: Links, trial: Trial, truth: Truth, thresholds: Floats) -> tuple[Floats, Floats]:
    """The true links, and the links whose status the labels decide."""
    rows = trial.files.orient(links.small, links.large)
    true, decided = (at_or_above(links.score[test(*rows)], thresholds) for test in (truth.holds, truth.decides))
    return true, decided
