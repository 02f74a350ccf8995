"""Revise an estimate by what is known of some of its links."""

from copy import deepcopy
from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Floats, at_or_above, ratio
from fdrbench.core.errors import InputError
from fdrbench.estimator.audit import with_known
from fdrbench.estimator.estimate import MATCH, NON_MATCH, UNSURE, Estimate
from fdrbench.estimator.intervals import PARTS
from fdrbench.estimator.missed import recall
from fdrbench.estimator.summary import Audited
from fdrbench.estimator.verdict import judge


def audited[E: Estimate](estimate: E, position: Array, match: Floats) -> E:
    """With reviewers' decisions on the links at these positions: 1, 0, or NaN for unsure. The majority decides."""
    _check_version(estimate)
    before, size = estimate.audit, len(estimate.links)
    yes, no = (np.bincount(position, match == vote, size) + (before.false == 1 - vote) for vote in (1, 0))
    reviewed = before.reviewed | (np.bincount(position, minlength=size) > 0)
    found = np.select([yes > no, no > yes, reviewed], np.array([MATCH, NON_MATCH, UNSURE], object), "")
    revised = replace(estimate, links=estimate.links.assign(audit=found, unaudited_probability=before.chance))
    revised.links["false_probability"] = revised.audit.chances()
    identical = estimate.links["identical"].to_numpy() & (yes != no)
    summary = deepcopy(estimate.summary)
    summary["diagnostics"]["audit"] = Audited(
        reviewed=int(reviewed.sum()),
        unsure=int((found == UNSURE).sum()),
        disputed=int(((yes > 0) & (no > 0)).sum()),
        identical_expected=float(before.chance[identical].sum()),
        identical_found=int((no > yes)[identical].sum()),
    )
    return _recounted(replace(revised, summary=summary))


def labelled[E: Estimate](estimate: E, false: Floats, picked: bool) -> E:
    """With labels that were not drawn at random: for each link, 1 if it is false, 0 if true, and otherwise NaN."""
    _check_version(estimate)
    if "audit" in estimate.links or "labelled" in estimate.summary["diagnostics"]:
        raise InputError("Labels go in once, before any audit is drawn; start again from the first estimate.")
    if not (known := ~np.isnan(false)).any():
        raise InputError("The labels decide none of the links; check that they are for these files.")
    links, summary = estimate.links, deepcopy(estimate.summary)
    variance, error = (links[name].to_numpy() for name in PARTS[1:3])
    parts = with_known(replace(estimate.audit, false=false), variance, error, picked)
    links = links.assign(**dict(zip(PARTS, (*parts, links[PARTS[3]] * ~known), strict=True)))
    summary["diagnostics"]["labelled"] = int(known.sum())
    return _recounted(replace(estimate, links=links, summary=summary))


def q_values(scores: Floats, scan: pd.DataFrame) -> Floats:
    """For each link, the lowest estimated FDR of any set of the scan that holds it."""
    place = np.searchsorted(scan["threshold"].to_numpy(), scores, side="right") - 1
    return np.minimum.accumulate(scan["fdr"].to_numpy())[place]


def _check_version(estimate: Estimate) -> None:
    if "overlap" not in estimate.summary:
        raise InputError("This result is from a version before 0.4; estimate again, and add the decisions to that.")


def _recounted[E: Estimate](estimate: E) -> E:
    scores = estimate.links[estimate.scale].to_numpy()
    curve, scan = (_table(estimate, table, scores) for table in (estimate.curve, estimate.scan))
    estimate = replace(estimate, curve=curve, scan=scan, links=estimate.links.assign(q_value=q_values(scores, scan)))
    verdict, diagnostics = estimate.verdict, estimate.summary["diagnostics"]
    diagnostics["verdict"], diagnostics["checks"] = verdict.level, list(map(asdict, verdict.checks))
    return estimate


def _table(estimate: Estimate, table: pd.DataFrame, scores: Floats) -> pd.DataFrame:
    thresholds = table["threshold"].to_numpy()
    table = table.assign(fdr_label_free=table.get("fdr_label_free", table["fdr"]))
    first = np.asarray(estimate.links.get("first_of_pair", True))
    for prefix, counted in (("", np.True_), ("person_", first)):
        counts = estimate.false_links(lambda part, counted=counted: at_or_above(scores, thresholds, part * counted))  # type: ignore[misc]
        for name, count in zip(("fdr", "fdr_low", "fdr_high"), counts, strict=True):
            table[prefix + name] = ratio(count, table[f"{prefix}links"].to_numpy())
    if "true_fdr" in table:
        table["bias"] = table["fdr"] - table["true_fdr"]
    table["model_error"] = ratio(
        at_or_above(scores, thresholds, estimate.links["false_error"].to_numpy()), table["links"].to_numpy()
    )
    table = table.assign(**recall(table, estimate.summary["overlap"]))
    return table.assign(verdict=[judge(row, estimate.summary["diagnostics"]).level for row in table.to_dict("records")])
