"""From a trial to a result."""

import platform
from dataclasses import asdict
from importlib.metadata import version
from typing import Any, cast

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Floats, at_or_above, ratio
from fdrbench.core.balance import standardised_differences
from fdrbench.core.files import Files
from fdrbench.estimator.curve import FalseLinks
from fdrbench.estimator.false_links import Estimator
from fdrbench.estimator.fitting import fit_estimator
from fdrbench.estimator.intervals import PARTS
from fdrbench.estimator.missed import missed_links, recall
from fdrbench.estimator.realism import copying, separation
from fdrbench.estimator.revision import q_values
from fdrbench.estimator.summary import Diagnostics, Overlap, SettingsUsed, Summary
from fdrbench.estimator.thresholds import default_thresholds, scan_thresholds
from fdrbench.estimator.verdict import judge
from fdrbench.harness.counts import count_links, score_links
from fdrbench.harness.settings import Settings
from fdrbench.harness.trial import Trial
from fdrbench.inputs.truth import Truth
from fdrbench.matching.comparer import Comparer
from fdrbench.names.spanish import clean_spanish
from fdrbench.results.result import Result

_PACKAGES = ("fdrbench", "numpy", "pandas", "scipy", "numba", "rapidfuzz")
_FIRST_COLUMNS = ["threshold", "links", "fdr", "fdr_low", "fdr_high", "fdr_ratio", "fdr_combined", "fdr_model"]


def fitted(trial: Trial, comparer: Comparer | None = None) -> Estimator:
    """The estimator for a trial's decoy-free links. More repeats do not change it."""
    return fit_estimator(trial.files, trial.base, clean_spanish, comparer)


def assess(trial: Trial, settings: Settings, truth: Truth | None = None, estimator: Estimator | None = None) -> Result:
    """Estimate the FDR from what a linker returned. `estimator` may be one that was fitted to the same links."""
    estimator = estimator or fitted(trial)
    files, base = trial.files, trial.base
    decoys = pd.concat([draw.records for draw in trial.draws] or [files.large[:0]], ignore_index=True)
    scan, copies = scan_thresholds(base.score), copying(files.large, decoys) if trial.draws else None
    false = estimator.false_links(trial.runs, files.placeholders.blanked(decoys), scan, copies or 0.0)
    people = dict(zip("ab", files.orient(*estimator.people), strict=True))
    diagnostics: Diagnostics = {
        "separation": separation(files.large, decoys) if trial.draws else None,
        "copying": copies,
        "duplicates": {side: len(each.records) / len(each) - 1 for side, each in people.items()},
        "people": {side: {"count": len(each), "basis": each.basis} for side, each in people.items()},
        "identifying": estimator.identifying,
        "overlap": estimator.posterior.matches,
        "fields": len(files.fields),
        "precision": settings.precision,
    }

    overlap = estimator.unreturned.overlap
    shown = np.unique(settings.thresholds or default_thresholds(base.score, trial.scale == "probability"))
    thresholds = np.union1d(scan, shown)
    table, repeats = _tables(trial, false, thresholds, truth, diagnostics, overlap)
    curve, scanned = (table[np.isin(thresholds, part)].reset_index(drop=True) for part in (shown, scan))
    links = files.links_table(base, trial.scale)
    links["q_value"] = q_values(base.score, scanned)
    for part in PARTS:
        links[part] = false[part]
    links["identical"] = false["identical"] > 0
    if not false.first.all():
        links["first_of_pair"] = false.first
    repeats = repeats[repeats["threshold"].isin(shown)].reset_index(drop=True)
    summary, missed = _summary(trial, settings, diagnostics), estimator.unreturned.table(files.orient("a", "b"))
    summary["overlap"] = overlap
    result = Result(curve, scanned, links, repeats, false.decoy_links, summary, missed=missed)
    diagnostics["verdict"], diagnostics["checks"] = result.verdict.level, list(map(asdict, result.verdict.checks))
    result.summary["linked"] = _linked(trial.files, result.links_of(result.headline))
    return result


def _tables(
    trial: Trial, false: FalseLinks, thresholds: Floats, truth: Truth | None, diagnostics: Diagnostics, overlap: Overlap
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The curve's columns at these thresholds, and each repeat's."""
    links = at_or_above(trial.base.score, thresholds)
    counts = count_links(trial, thresholds, truth)
    table = false.at(thresholds).assign(threshold=thresholds, links=links.astype(np.int64)).join(counts.curve)
    table = table[[*_FIRST_COLUMNS, *table.columns.drop(_FIRST_COLUMNS)]]
    true = at_or_above(trial.base.score, np.append(-np.inf, thresholds), 1 - false["false_probability"])
    table = table.assign(**missed_links(true[1:], true[0] - true[1:], overlap["unreturned"], overlap))
    table = table.assign(**recall(table, overlap))
    table["verdict"] = [judge(row, diagnostics).level for row in table.to_dict("records")]
    if truth is not None:
        table["bias"] = table["fdr"] - table["true_fdr"]
        true, labelled = score_links(trial.base[false.first], trial, truth, thresholds)
        table["true_person_fdr"] = ratio(labelled - true, labelled)

    repeat, _, score, stands_for = (false.decoy_links[name].to_numpy() for name in false.decoy_links)
    numbers = np.arange(len(trial.runs))
    own = np.array(
        [ratio(at_or_above(score[repeat == n], thresholds, stands_for[repeat == n]), links) for n in numbers]
    ).reshape(len(numbers), len(thresholds))
    # Each repeat's figure is the estimate, moved by how far that repeat's decoys stray from the average.
    columns = counts.repeats | {"fdr": table["fdr"].to_numpy() + own - own.sum(axis=0) / max(len(own), 1)}
    index = {"repeat": np.repeat(numbers, len(thresholds)), "threshold": np.tile(thresholds, len(numbers))}
    return table, pd.DataFrame(index | {name: values.ravel() for name, values in columns.items()})


def _linked(files: Files, links: pd.DataFrame) -> dict[str, Any]:
    """How many of each file's records these links use, and how they differ from the rest."""
    sides = {}
    for side, records in (("a", files.a), ("b", files.b)):
        linked = np.bincount(links[f"{side}_row"], minlength=len(records)) > 0
        sides[side] = {"records": int(linked.sum()), "differences": standardised_differences(records, linked, ~linked)}
    return sides


def _summary(trial: Trial, settings: Settings, diagnostics: Diagnostics) -> Summary:
    files, used = trial.files, settings.describe() | {"repeats": len(trial.runs)}
    return {
        "scale": trial.scale,
        "settings": cast(SettingsUsed, {"fields": list(map(str, files.fields))} | used),
        "fields_as_written": list(map(str, files.written or files.fields)),
        "versions": {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
        "inputs": files.describe(),
        "decoys": {"file": files.orient("a", "b")[1], "per_repeat": trial.decoys_per_run},
        "values": trial.values,
        "model": trial.model,
        "link_seconds": trial.seconds,
        "diagnostics": diagnostics,
    }
