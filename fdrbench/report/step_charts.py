"""The charts of the steps around a linkage: blocking, cut-offs, review and regression."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fdrbench.report.charts import Axis, Chart, Series

_BINS = 40


def blocking_charts(table: pd.DataFrame, cutoff: float) -> dict[str, Chart]:
    """Figure 1 of Quezada-Sánchez and others (2022), and the loss behind the choice."""
    trigrams = table.dropna(subset="cutoff")
    chosen = trigrams[trigrams["cutoff"] == cutoff]

    def chart(title: str, x: str, y: str, *axes: Axis) -> Chart:
        line = Series(f"cut-offs from {trigrams['cutoff'].min():g} to 1", trigrams[x], trigrams[y])
        return Chart(
            title, axes[0], axes[1], [line, Series(f"chosen: {cutoff:g}", chosen[x], chosen[y], kind="points")]
        )

    shares = (Axis(label, percent=True, zero=False) for label in ("Complexity reduction", "Pairs completeness"))
    return {
        "blocking": chart("Trigram blocking", "reduction", "completeness", *shares),
        "loss": chart("Loss by cut-off", "cutoff", "loss", Axis("Trigram cut-off", zero=False), Axis("Loss")),
    }


def cutoff_chart(curve: pd.DataFrame, cutoff: float, scale: str) -> Chart:
    """That paper's Figure 2."""
    lines = {"sensitivity": "sensitivity", "positive predictive value": "ppv"}
    series = [Series(label, curve["cutoff"], curve[column]) for label, column in lines.items()]
    series.append(Series(f"chosen: {cutoff:.4g}", [cutoff] * 2, [0, 1], kind="guide"))
    axes = Axis(f"Cut-off ({scale})", zero=False), Axis("Share", percent=True)
    return Chart("Accuracy in the training group", *axes, series)


def classes_chart(links: pd.DataFrame, scale: str, classes: Sequence[str], cuts: Sequence[float]) -> Chart:
    """The histogram of scores, by class."""
    edges = np.histogram_bin_edges(links[scale], _BINS)
    heights = {name: np.histogram(links.loc[links["class"] == name, scale], edges)[0] for name in classes}
    across, top = np.repeat(edges, 2)[1:-1], max(int(height.max()) for height in heights.values())
    series = [Series(name, across, np.repeat(height, 2), kind="area") for name, height in heights.items()]
    series += [Series(f"cut-off {cut:.4g}", [cut, cut], [1, top], kind="guide") for cut in cuts if np.isfinite(cut)]
    return Chart(
        "Scores by class", Axis(f"Link's {scale}", zero=False), Axis("Links (logarithmic scale)", log=True), series
    )


def coefficient_chart(curve: pd.DataFrame, term: str) -> Chart:
    """One term's coefficient against the estimated FDR."""
    rows = curve[curve["term"] == term].sort_values("fdr")
    # An unbounded interval cannot be drawn, and its estimate would look exact without it.
    bounded = rows[np.isfinite(rows["corrected_high"] - rows["corrected_low"])]
    series = [
        Series(label, part["fdr"], part[fit], part[f"{fit}_low"], part[f"{fit}_high"])
        for label, fit, part in (("corrected", "corrected", bounded), ("taking every link as true", "naive", rows))
    ]
    return Chart(term, Axis("Estimated FDR", percent=True), Axis("Coefficient", zero=False), series)
