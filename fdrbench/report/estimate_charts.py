"""The charts of an estimate."""

import numpy as np

from fdrbench.estimator.estimate import Estimate
from fdrbench.report.charts import Axis, Chart, Series

_BINS = 25


def estimate_charts(result: Estimate) -> dict[str, Chart]:
    """The charts by name: "curve", "scores", "recall" and, given labels, "accuracy"."""
    charts = {"curve": _curve(result, result.max_fdr), "scores": _scores(result)}
    charts |= {"recall": _recall(result)} if "recall" in result.scan else {}
    return charts | {"accuracy": _accuracy(result)} if "true_fdr" in result.curve else charts


def _curve(result: Estimate, max_fdr: float | None) -> Chart:
    scan = result.scan
    series = [Series("estimate and 95% interval", scan["links"], scan["fdr"], scan["fdr_low"], scan["fdr_high"])]
    if "true_fdr" in scan:
        series.append(Series("true, from the labels", scan["links"], scan["true_fdr"]))
    if max_fdr is not None:
        series.append(Series("target", [0, len(result.links)], [max_fdr, max_fdr], kind="guide"))
    # The interval for a handful of links nears 100%, which would flatten the rest of the curve.
    heights = scan.loc[scan["links"] >= len(result.links) / 20].filter(["fdr_high", "true_fdr"]).max().max()
    up = Axis("FDR", percent=True, most=np.fmax(heights, max_fdr or 0))
    return Chart("False discovery rate by links kept", Axis("Links kept"), up, series, result.chosen["links"])


def _recall(result: Estimate) -> Chart:
    scan = result.scan
    series = [Series("estimate and interval", scan["links"], scan["recall"], scan["recall_low"], scan["recall_high"])]
    if "true_recall" in scan:
        series.append(Series("true, from the labels", scan["links"], scan["true_recall"]))
    axes = Axis("Links kept"), Axis("Recall", percent=True)
    return Chart("True pairs found by links kept", *axes, series, result.chosen["links"])


def _scores(result: Estimate) -> Chart:
    real, decoys = result.links[result.scale].to_numpy(float), result.decoy_links
    span = np.append(real, [0.0] * (result.scale == "probability"))
    edges = np.histogram_bin_edges(span, _BINS)
    false_links = decoys["false_links"].to_numpy(float) / max(result.summary["settings"]["repeats"], 1)
    counts = {
        "real links": np.histogram(real, edges)[0],
        "decoy links, scaled to false links": np.histogram(
            np.minimum(decoys["score"].to_numpy(float), edges[-1]), edges, weights=false_links
        )[0],
    }
    if not result.summary["settings"]["repeats"]:
        del counts["decoy links, scaled to false links"]
    # Less than half a link is drawn as none, so that the logarithmic axis starts at 1.
    steps = [
        Series(label, np.repeat(edges, 2)[1:-1], np.repeat(np.round(count), 2), kind="area")
        for label, count in counts.items()
    ]
    title = "Scores of real and decoy links" if len(counts) > 1 else "Scores of the links"
    across = Axis(f"Link's {result.scale}", zero=result.scale == "probability")
    return Chart(title, across, Axis("Links (logarithmic scale)", log=True), steps, result.chosen["threshold"])


def _accuracy(result: Estimate) -> Chart:
    curve = result.curve
    points = Series("one threshold", curve["true_fdr"], curve["fdr"], curve["fdr_low"], curve["fdr_high"], "points")
    reach = [0, points.values.max(initial=0)]
    axes = Axis("True FDR", percent=True), Axis("Estimated FDR", percent=True)
    return Chart("Estimated against true FDR", *axes, [points, Series("equality", reach, reach, kind="guide")])
