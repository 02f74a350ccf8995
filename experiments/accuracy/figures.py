"""The suite's figures, from its rows."""

import pandas as pd
from matplotlib.figure import Figure

ESTIMATORS = ["fdr", "fdr_reference", "fdr_ratio", "fdr_model"]


def with_errors(points, many_false=100):
    """Add each estimator's relative error, and whether the interval covers the truth."""
    truth = points["true_fdr"]
    errors = {f"{name} error": (points[name] / truth - 1).abs() for name in ESTIMATORS}
    return points.assign(
        **errors,
        many=(truth * points["links"]).round() >= many_false,
        too_low=points["fdr"] < 0.85 * truth,
        covered=truth.between(points["fdr_low"] - 1e-12, points["fdr_high"] + 1e-12),
        half_width=(points["fdr_high"] - points["fdr_low"]) / 2 / truth,
        flagged=points["verdict"] != "sound",
    )


def by(points, column):
    """Median errors and other figures, in percent, for each value of a column and for all together."""
    many = points[points["many"]]
    groups = pd.concat([many, many.assign(**{column: "all"})]).groupby(column, sort=False)
    table = groups[[*(f"{name} error" for name in ESTIMATORS), "half_width"]].median()
    table = table.assign(mean=groups["fdr error"].mean(), p90=groups["fdr error"].quantile(0.9))
    return (100 * table.join(groups[["too_low", "covered", "flagged"]].mean())).round(1).assign(rows=groups.size())


def shapes(points):
    """For each shape, over all rows: the median error in points and as a share of what is allowed, and the coverage."""
    error = (points["fdr"] - points["true_fdr"]).abs()
    figures = {
        "true FDR": points["true_fdr"],
        "error": error,
        "of allowed": error / (0.15 * points["true_fdr"]).clip(lower=0.005),
        "relative error": points["fdr error"].where(points["many"]),
        "by person": (points["person_fdr"] - points["true_person_fdr"]).abs(),
    }
    groups = points.groupby("family", sort=False)
    table = (
        pd.DataFrame(figures).groupby(points["family"], sort=False).median().join(groups[["covered", "flagged"]].mean())
    )
    return (100 * table).round(2).assign(rows=groups.size())


def headlines(points):
    """Each setting's headline, for settings that are too few to sum up."""
    shares = ["true_fdr", "fdr", "fdr_low", "fdr_high", "fdr_ratio"]
    return (
        points.loc[points["headline"], ["linker", "data", "links", *shares, "verdict"]].round(3).to_string(index=False)
    )


def flags(points):
    """How often the verdict doubts the rows that are far off, and those that are near."""
    far, near = (points[points["many"] & rows] for rows in (points["fdr error"] > 0.3, points["fdr error"] <= 0.15))
    return (
        f"Flagged: {far['flagged'].sum()} of {len(far)} rows off by over 30%, "
        f"{near['flagged'].mean():.1%} of {len(near)} within 15%"
    )


def recalls(points):
    """The error of recall in points, over all rows."""
    truth = points["true_recall"]
    error, reach = 100 * (points["recall"] - truth).abs(), 50 * (points["recall_high"] - points["recall_low"])
    covered = truth.between(points["recall_low"], points["recall_high"]).mean()
    return (
        f"Recall: median error {error.median():.1f}, 90th percentile {error.quantile(0.9):.1f}, covered "
        f"{covered:.1%} at a half-width of {reach.median():.1f}"
    )


def summary(points, selections):
    """Every figure of the suite, as text."""
    many, few = points[points["many"]], points[~points["many"]]
    parts = [
        f"{len(points.groupby(['data', 'linker']))} settings on {points['data'].nunique()} data sets; {len(many)} rows "
        f"have many false links, with true FDR {many['true_fdr'].min():.2%} to {many['true_fdr'].max():.0%}",
        (100 * many[[f"{name} error" for name in ESTIMATORS]].quantile([0.5, 0.9, 1])).round(1),
        by(points, "type"),
        by(points, "family"),
        f"Coverage with fewer false links {few['covered'].mean():.1%} of {len(few)} rows",
        f"max_fdr met in {(selections['true_fdr'] <= selections['target']).mean():.1%} of {len(selections)} choices",
        flags(points),
        recalls(points),
    ]
    return "\n\n".join(part.to_string() if isinstance(part, pd.DataFrame) else part for part in parts)


def plot(points):
    """Estimated against true FDR, for the published formula and for `fdr`."""
    many = points[points["many"]]
    figure = Figure(figsize=(9, 4.4), layout="constrained")
    titles = {"fdr_ratio": "Published formula", "fdr": "fdrbench"}
    colours = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000", "#E69F00", "#56B4E9"]
    for axes, (name, title) in zip(figure.subplots(1, 2, sharex=True, sharey=True), titles.items(), strict=True):
        axes.plot([0.1, 200], [0.1, 200], color="grey", linewidth=0.8)
        for (kind, rows), marker, colour in zip(many.groupby("type", sort=False), "o^sDvPX", colours, strict=False):
            style = {"marker": marker, "color": colour, "markerfacecolor": "none", "markersize": 4, "linestyle": ""}
            axes.plot(100 * rows["true_fdr"], 100 * rows[name], label=kind, **style)
        axes.set(xscale="log", yscale="log", xlim=(0.15, 150), ylim=(0.15, 150), xlabel="True FDR")
        axes.set_title(f"{title}: median error {many[f'{name} error'].median():.0%}")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:g}%")
    figure.axes[0].set_ylabel("Estimated FDR")
    figure.axes[1].legend(title="Linker", frameon=False, loc="lower right")
    return figure
