"""Charts as matplotlib figures, and their export."""

import io
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fdrbench.core.errors import InputError
from fdrbench.report.charts import Chart, Series, Style

FORMATS = ("png", "svg", "pdf")


class NotebookFigure(Figure):
    """A figure that notebooks show without pyplot."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=110)
        return image.getvalue()


# A dollar sign in a column's name must not start a formula.
@matplotlib.rc_context({"text.parse_math": False, "font.size": 9})
def draw(*charts: Chart) -> Figure:
    """One figure, with the charts side by side."""
    figure = NotebookFigure(figsize=(5.2 * len(charts), 3.9), layout="constrained")
    for chart, axes in zip(charts, figure.subplots(1, len(charts), squeeze=False)[0], strict=True):
        for axis, scale, name in zip((axes.xaxis, axes.yaxis), chart.scales, "xy", strict=True):
            limits = min(scale.ticks), max(scale.ticks)
            axes.set(**{f"{name}scale": "log" if scale.log else "linear", f"{name}lim": limits})
            axis.set_ticks(list(scale.ticks), list(scale.ticks.values()))
        handles = [_draw_series(axes, series, style) for series, style in chart.styled]
        labels = [series.label for series in chart.series]
        if chart.mark is not None:
            handles.append(axes.vlines(chart.mark, *axes.get_ylim(), color="black", linewidth=0.8))
            labels.append("chosen threshold")
        axes.legend(handles, labels, loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2, frameon=False)
        axes.set(xlabel=chart.x.label, ylabel=chart.y.label, axisbelow=True)
        axes.set_title(chart.title, loc="left", fontweight="bold", fontsize=10)
        axes.minorticks_off()
        axes.grid(color="#e4e4e4")
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def figure_files(figures: Mapping[str, Figure], formats: Iterable[str]) -> dict[str, Callable[[Path], None]]:
    """Each figure in each format, by file name, ready for a folder of results."""
    endings = [ending.strip(". ").lower() for ending in formats]
    if unknown := [ending for ending in endings if ending not in FORMATS]:
        raise InputError(f"Unknown figure format {unknown[0]!r}; choose from {', '.join(FORMATS)}.")
    return {f"{name}.{ending}": partial(_export, figure) for name, figure in figures.items() for ending in endings}


# Journals refuse matplotlib's default Type 3 fonts.
@matplotlib.rc_context({"pdf.fonttype": 42})
def _export(figure: Figure, path: Path) -> None:
    figure.savefig(path, dpi=300)


def _draw_series(axes: Axes, series: Series, style: Style) -> Artist:
    x, y, low, high = series.values
    if series.kind == "points" or len(x) == 1:
        axes.vlines(x, low, high, color=style.colour, linewidth=1)
        return axes.plot(x, y, style.marker, color=style.colour, markersize=5, clip_on=False)[0]
    floor = axes.get_ylim()[0] if series.kind == "area" else low
    axes.fill_between(x, floor, high, color=style.colour, alpha=0.18, linewidth=0)
    width = 1 if series.kind == "guide" else 1.6
    return axes.plot(x, y, color=style.colour, linestyle=(0, style.dashes) if style.dashes else "-", linewidth=width)[0]
