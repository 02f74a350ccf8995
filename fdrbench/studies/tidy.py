"""Outcomes as tidy tables, each of which starts with the columns that identify a run."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import pandas as pd

from fdrbench.estimator.intervals import Interval, paired_difference, shared_error
from fdrbench.report.runs import IDENTITY, true_links
from fdrbench.results.result import Result
from fdrbench.studies.plan import Outcome

#: Columns that every table of runs has, even if every run failed.
_MEASURES = ["threshold", "links", "fdr", "fdr_low", "fdr_high", "true_links", "link_seconds", "seconds", "peak_mb"]
_DIFFERENCES = [f"{measure}{end}" for measure in ("fdr", "true_links") for end in ("", "_low", "_high")]


def describe_run(outcome: Outcome, row: pd.Series | None) -> dict[str, Any]:
    """One run at one row of its curve. Figures are left out where there is no such row."""
    record = outcome.run.identity | {"error": outcome.error or "", "verdict": "failed", "doubts": ""}
    record |= dict.fromkeys(_MEASURES, float("nan"))
    if (result := outcome.result) is None:
        return record
    record |= {name: result.summary.get(name) for name in ("link_seconds", "seconds", "peak_mb")}
    if row is None:
        return record | {"verdict": "out of reach"}
    verdict = result.diagnose(row)
    judged = {"verdict": verdict.level, "doubts": " ".join(verdict.reasons)}
    return record | dict(row) | {"true_links": true_links(row)} | judged


def runs_table(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """One row per run at its headline threshold, with standard deviations over the repeats."""
    records = []
    for outcome in outcomes:
        result = outcome.result
        records.append(describe_run(outcome, result and result.headline))
        if result:
            repeats = result.repeats[result.repeats["threshold"] == result.headline["threshold"]]
            records[-1] |= dict(repeats.drop(columns=["repeat", "threshold"]).std().add_suffix("_sd"))
    return pd.DataFrame(records)


def stacked(outcomes: Sequence[Outcome], table: Callable[[Result], pd.DataFrame]) -> pd.DataFrame:
    """One of the results' tables, for all the runs that finished."""
    parts = [pd.DataFrame([one.run.identity]).merge(table(one.result), "cross") for one in outcomes if one.result]
    filled = [part for part in parts if len(part)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=[*IDENTITY, *_MEASURES[:5]])


def differences_table(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """Each linker minus each later one that met the same decoys."""
    groups: dict[tuple[Any, ...], list[tuple[dict[str, Any], Result]]] = {}
    for outcome in outcomes:
        if outcome.result and outcome.result.headline["links"]:
            identity = outcome.run.identity
            groups.setdefault(tuple((identity | {"linker": None}).values()), []).append((identity, outcome.result))
    records = []
    for group in groups.values():
        common = min(result.summary["settings"]["repeats"] for _, result in group)
        measured = [(identity, *_paired_measures(result, common)) for identity, result in group]
        for (identity, decoys, intervals), (versus, other_decoys, others) in combinations(measured, 2):
            correlation = shared_error(decoys, other_decoys)
            figures = [
                end for pair in zip(intervals, others, strict=True) for end in paired_difference(*pair, correlation)
            ]
            records.append([*identity.values(), versus["linker"], *figures])
    return pd.DataFrame(records, columns=[*IDENTITY, "versus", *_DIFFERENCES])


def _paired_measures(result: Result, repeats: int) -> tuple[pd.DataFrame, list[Interval]]:
    row = result.headline
    fdr = row["fdr"], row["fdr_low"], row["fdr_high"]
    true = true_links(row), true_links(row, "fdr_high"), true_links(row, "fdr_low")
    decoys = result.decoy_links
    return decoys[(decoys["score"] >= row["threshold"]) & (decoys["repeat"] < repeats)], [fdr, true]
