"""The page and the notebook card for an estimate."""

from typing import Any

import numpy as np
import pandas as pd

from fdrbench.core.wording import count, percent
from fdrbench.estimator.estimate import Estimate
from fdrbench.inputs.profile import HEADINGS, Profile
from fdrbench.report.charts import Chart
from fdrbench.report.estimate_charts import estimate_charts
from fdrbench.report.page import render
from fdrbench.report.sentences import answer, by_person, missed, reviewed, statement, unreachable
from fdrbench.report.tables import groups_table

_WEIGHT_KEYS = {"field", "level", "m", "u", "weight"}


def estimate_card(result: Estimate) -> str:
    """The answer, the curve and its table, as a fragment of HTML."""
    return render("report/templates/estimate_card.html.j2", result=result, chart=estimate_charts(result)["curve"])


def estimate_page(result: Estimate, at: pd.Series | None = None, groups: pd.DataFrame | None = None) -> str:
    """One offline page. It opens `at` a row of the curve, or else at the chosen one, and `groups` are for that row."""
    max_fdr, opening, charts = result.max_fdr, result.chosen if at is None else at, estimate_charts(result)
    others = result.scan[result.scan["links"] != opening["links"]]
    rows = sorted([opening, *(row for _, row in others.iterrows())], key=lambda row: row["links"])
    linked = {side: np.append(0, np.cumsum(~result.links[f"{side}_row"].duplicated())) for side in "ab"}
    model = dict(result.summary["model"])
    weighted = isinstance(levels := model.get("levels"), list) and all(
        isinstance(level, dict) and level.keys() >= _WEIGHT_KEYS for level in levels
    )
    return render(
        "report/templates/estimate.html.j2",
        result=result,
        charts=charts,
        stops=[_stop(result, row, charts, linked) for row in rows],
        start=int(np.count_nonzero(others["links"] < opening["links"])),
        max_fdr=max_fdr if at is None else None,
        groups=None if groups is None else groups_table(groups),
        reviewed=reviewed(result.summary),
        unreachable=unreachable(result.scan, max_fdr)
        if max_fdr is not None and result.choose(max_fdr) is None
        else None,
        profile=Profile(result.summary["inputs"]),
        profile_headings=HEADINGS,
        weights=model.pop("levels") if weighted else [],
        model=model,
    )


def _stop(result: Estimate, row: pd.Series, charts: dict[str, Chart], linked: dict[str, Any]) -> dict[str, Any]:
    """Everything that the slider changes, in words, so that the page's script only swaps text."""
    verdict, links = result.diagnose(row), int(row["links"])
    stop = {
        "answer": answer(row, result.scale),
        "people": by_person(row, result.summary),
        "missed": missed(row, result.summary),
        "statement": statement(row, result.scale, result.summary, verdict),
        "verdict": str(verdict),
        "level": verdict.level,
        "checks": [[check.name, "passed" if check.passed else "FAILED", check.finding] for check in verdict.checks],
        "threshold": f"{row['threshold']:.12g}",
        "links": count(links),
        "false": count(links * row["fdr"]),
        "fdr": percent(row["fdr"]),
        "interval": f"{percent(row['fdr_low'])} to {percent(row['fdr_high'])}" if links else "undefined",
        "places": {
            "curve": float(charts["curve"].scales[0].place(links)),
            "scores": float(charts["scores"].scales[0].place(row["threshold"])),
        },
    }
    for side, records in linked.items():
        stop[f"linked_{side}"] = count(records[links])
        stop[f"unlinked_{side}"] = count(result.summary["inputs"][side]["records"] - records[links])
    if "true_fdr" in row:
        stop |= {"true_fdr": percent(row["true_fdr"]), "recall": percent(row["true_recall"])}
        stop["labelled"] = count(row["labelled_links"])
    return stop
