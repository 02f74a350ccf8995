"""The charts of a comparison and of a tuning run, from their tidy tables."""

import textwrap
from collections.abc import Iterator

import pandas as pd

from fdrbench.report.charts import STYLES, Axis, Chart, Series
from fdrbench.report.runs import WHOLE, names_of, true_links

_FDR = Axis("Estimated FDR", percent=True)
_TRUE_LINKS = Axis("Estimated true links")
_METHOD, _DESIGN = ["linker", "synthesiser"], ["decoy_ratio", "decoy_file"]
#: A linker with only a run or two gets this many points along its curves in the accuracy chart.
_POINTS = 6
_LEGEND_WIDTH = 32


def comparison_charts(runs: pd.DataFrame, curves: pd.DataFrame) -> dict[str, Chart]:
    """Those of the charts that the study has something to show in."""
    if curves.empty:
        return {}
    charts = {}
    whole = curves[curves["subgroup"] == WHOLE]
    # Of several designs, the one nearest to the default stands for all.
    usual = whole.iloc[((whole["decoy_ratio"] - 0.1).abs() + (whole["decoy_file"] != "larger")).argsort()[:1]]
    for number, (name, rows) in enumerate(whole.merge(usual[_DESIGN]).groupby("data", sort=False), 1):
        series = [_frontier(label, part) for label, part in _by_method(rows, runs)]
        charts[f"true-links-{number}"] = Chart(f"True links against FDR: {name}", _FDR, _TRUE_LINKS, series)
    if "true_fdr" in curves:
        charts["accuracy"] = _accuracy(runs, curves)
    if runs["decoy_ratio"].nunique() > 1:
        for file, part in runs.dropna(subset="fdr").groupby("decoy_file"):
            charts[f"decoy-share-{file}"] = _decoy_share(part, file)
    costs = [Series(label, part["seconds"], part["peak_mb"], kind="points") for label, part in _by_method(runs, runs)]
    charts["costs"] = Chart("Time and memory of each run", Axis("Seconds"), Axis("Peak memory (MB)"), costs)
    return charts


def tuning_charts(
    runs: pd.DataFrame, curves: pd.DataFrame, winner: pd.Series | None, max_fdr: float
) -> dict[str, Chart]:
    """The leading candidates' curves, by the upper bound that the search judged them on."""
    if curves.empty:
        return {}
    # Curves may run far past the target, where they would squeeze the part that matters.
    reach = 4 * max(max_fdr, curves["fdr_high"].min())
    near = curves[curves["fdr_high"] <= reach]
    series = [_frontier(label, part, "fdr_high") for label, part in _by_method(near, runs) if len(part)]
    series = series[: len(STYLES) - 1]
    if winner is not None:
        series.append(
            Series("the choice, on fresh decoys", [winner["fdr_high"]], [winner["true_links"]], kind="points")
        )
    series.append(Series("target", [max_fdr] * 2, [0, true_links(near).max()], kind="guide"))
    return {
        "search": Chart("The leading candidates", Axis("Upper bound of the FDR", percent=True), _TRUE_LINKS, series)
    }


def _by_method(table: pd.DataFrame, runs: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """A table's rows for every linker and synthesiser, so that each keeps its style from chart to chart."""
    methods = runs.loc[runs["verdict"] != "failed", _METHOD].drop_duplicates()
    for label, (_, method) in zip(names_of(methods, _METHOD), methods.iterrows(), strict=True):
        yield textwrap.fill(label, _LEGEND_WIDTH), table[(table[_METHOD] == method).all(axis="columns")]


def _frontier(label: str, curve: pd.DataFrame, fdr: str = "fdr") -> Series:
    """For each FDR, the largest set of links that meets it."""
    best = curve[curve[fdr] <= curve[fdr].cummin()].drop_duplicates(fdr)
    band = (true_links(best, "fdr_high"), true_links(best, "fdr_low")) if fdr == "fdr" else (None, None)
    return Series(label, best[fdr], true_links(best), *band)


def _accuracy(runs: pd.DataFrame, curves: pd.DataFrame) -> Chart:
    series = []
    for (label, headlines), (_, scans) in zip(_by_method(runs, runs), _by_method(curves, runs), strict=True):
        rows, scored = headlines, scans.dropna(subset="true_fdr")
        if len(headlines) < _POINTS / 2 and len(scored):
            rows = scored.groupby(pd.cut(scored["true_fdr"], _POINTS), observed=True).head(1)
        series.append(Series(label, rows["true_fdr"], rows["fdr"], rows["fdr_low"], rows["fdr_high"], "points"))
    top = max(one.values[:2].max(initial=0) for one in series)
    series.append(Series("no error", [0, top], [0, top], kind="guide"))
    return Chart("Estimated against true FDR", Axis("True FDR", percent=True), _FDR, series)


def _decoy_share(runs: pd.DataFrame, file: str) -> Chart:
    means = runs.groupby("decoy_ratio").mean(numeric_only=True)
    series = [Series(column, means.index, means[column]) for column in ("fdr", "fdr_ratio", "fdr_combined")]
    if "true_fdr" in means:
        series.append(Series("true FDR", means.index, means["true_fdr"], kind="guide"))
    axes = Axis("Decoys per real record", percent=True), Axis("Mean FDR", percent=True, zero=False)
    return Chart(f"Decoys in the {file} file", *axes, series)
