"""Figures. Series differ by line style and marker as well as colour."""

from typing import TYPE_CHECKING

from matplotlib.figure import Figure

if TYPE_CHECKING:
    from fdrbench.results.result import Result


def plot_result(result: "Result") -> Figure:
    """The FDR against the number of links kept and, given labels, estimated against true FDR."""
    scan, labelled = result.scan, "true_fdr" in result.scan
    figure = Figure(figsize=(10 if labelled else 6, 4), layout="constrained")
    axes = figure.subplots(1, 1 + labelled, squeeze=False)[0]
    axes[0].fill_between(scan["links"], scan["fdr_low"], scan["fdr_high"], alpha=0.2, label="95% interval")
    axes[0].plot(scan["links"], scan["fdr"], label="estimated")
    axes[0].set(xlabel="Links kept", ylabel="False discovery rate")
    if labelled:
        axes[0].plot(scan["links"], scan["true_fdr"], "k--", label="true")
        axes[1].axline((0, 0), slope=1, color="grey")
        axes[1].plot(result.curve["true_fdr"], result.curve["fdr"], "o")
        axes[1].set(xlabel="True FDR", ylabel="Estimated FDR")
    axes[0].legend()
    return figure
