"""From a trial to a result."""

import platform
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from fdrbench.arrays import Floats, at_or_above, ratio
from fdrbench.harness.settings import Settings
from fdrbench.harness.trial import Trial
from fdrbench.inputs.truth import Truth
from fdrbench.matching.comparer import Comparer
from fdrbench.results.result import Result
from fdrbench.stats import published
from fdrbench.stats.balance import standardised_differences
from fdrbench.stats.thresholds import default_thresholds, scan_thresholds


def assess(trial: Trial, settings: Settings, truth: Truth | None = None, comparer: Comparer | None = None) -> Result:
    files, base = trial.files, trial.base.best_first()
    size = len(files.large)
    share = len(trial.draws[0].records) / size
    n = len(trial.runs)
    decoys = pd.concat(
        [
            pd.DataFrame({"repeat": r, "row": run.small, "score": run.score, "false_links": 1 / share})[
                run.large >= size
            ]
            for r, run in enumerate(trial.runs)
        ],
        ignore_index=True,
    )

    def table(t: Floats) -> tuple[pd.DataFrame, pd.DataFrame]:
        D = np.array([at_or_above(run.score[run.large >= size], t) for run in trial.runs])
        R = np.array([at_or_above(run.score[run.large < size], t) for run in trial.runs])
        links = at_or_above(base.score, t)
        d, r = D.sum(0), R.sum(0)
        fdr = np.minimum(ratio(d / share / n, links), 1)
        half = ratio(2 * np.sqrt((d + 1) / (share * n) ** 2 + d / share / n), links) + 0.2 * fdr
        curve = pd.DataFrame(
            {
                "threshold": t,
                "links": links.astype(np.int64),
                "fdr": fdr,
                "fdr_low": np.clip(fdr - half, 0, 1),
                "fdr_high": np.clip(fdr + half, 0, 1),
                "fdr_ratio": published.fdr_ratio(d, r, share),
                "fdr_combined": published.fdr_combined(d, r, share),
                "fdr_model": published.fdr_model(base.score, t) if trial.scale == "probability" else np.nan,
                "decoy_links": d.astype(np.int64),
                "condition_2": published.condition_2(d, r, share),
                "verdict": "sound",
            }
        )
        repeats = pd.DataFrame(
            {
                "repeat": np.repeat(np.arange(n), len(t)),
                "threshold": np.tile(t, n),
                "real_links": R.ravel().astype(np.int64),
                "decoy_links": D.ravel().astype(np.int64),
                "fdr": ratio(D / share, links).ravel(),
                "fdr_ratio": published.fdr_ratio(D, R, share).ravel(),
                "fdr_combined": published.fdr_combined(D, R, share).ravel(),
            }
        )
        if truth is not None:

            def false(links: Any) -> Floats:
                links = links[links.large < size]
                return at_or_above(links.score[~truth.holds(*files.orient(links.small, links.large))], t)

            F, fb = np.array([false(run) for run in trial.runs]), false(base)
            pairs = len(files.a) * len(files.b)
            curve = curve.assign(
                true_fdr=ratio(fb, links),
                true_recall=(links - fb) / max(len(truth), 1),
                bias=fdr - ratio(fb, links),
                condition_3=published.condition_3(d, F.sum(0), share, pairs * n),
                labelled_links=links.astype(np.int64),
            )
            repeats = repeats.assign(
                true_fdr=ratio(F, R).ravel(), condition_3=published.condition_3(D, F, share, pairs).ravel()
            )
        return curve, repeats

    thresholds = np.unique(settings.thresholds or default_thresholds(base.score, trial.scale == "probability"))
    curve, repeats = table(thresholds)
    scan = table(scan_thresholds(base.score))[0]
    links = files.links_table(base, trial.scale)
    links["q_value"] = np.minimum.accumulate(scan["fdr"].to_numpy())[
        np.searchsorted(scan["threshold"], base.score, side="right") - 1
    ]
    links["false_probability"] = links["q_value"]
    summary: dict[str, Any] = {
        "scale": trial.scale,
        "settings": {"fields": list(map(str, files.fields))} | settings.describe() | {"repeats": n},
        "versions": {"python": platform.python_version()}
        | {name: version(name) for name in ("fdrbench", "numpy", "pandas")},
        "inputs": files.describe(),
        "decoys": {"file": files.orient("a", "b")[1], "per_repeat": len(trial.draws[0].records)},
        "model": trial.model,
        "link_seconds": trial.seconds,
        "diagnostics": {},
    }
    result = Result(curve, scan, links, repeats, decoys, summary)
    kept = links.iloc[: int(result.headline["links"])]
    summary["linked"] = {}
    for side, frame in (("a", files.a), ("b", files.b)):
        linked = np.bincount(kept[f"{side}_row"], minlength=len(frame)) > 0
        summary["linked"][side] = {
            "records": int(linked.sum()),
            "differences": standardised_differences(frame, linked, ~linked),
        }
    return result
