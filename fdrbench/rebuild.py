"""Make the page and the figures again from saved results."""

from collections.abc import Sequence
from pathlib import Path

from fdrbench.loading import load
from fdrbench.results.charts import estimate_charts
from fdrbench.results.folder import Content, PathLike, SavedFolder, add_files
from fdrbench.results.page import estimate_page


def rebuild_report(path: PathLike, figures: Sequence[str] = ()) -> list[Path]:
    """Write `report.html` in a folder of results, and its figures in the formats named: "png", "svg" or "pdf"."""
    saved, result = SavedFolder(path), load(path)
    estimate, max_fdr = saved.kind == "estimate", saved.summary.get("max_fdr")
    files: dict[str, Content] = {"report.html": estimate_page(result, max_fdr) if estimate else result.page()}
    if figures:
        from fdrbench.report.drawing import draw, figure_files

        charts = estimate_charts(result, max_fdr) if estimate else result.charts()
        files |= figure_files({name: draw(chart) for name, chart in charts.items()}, figures)
    add_files(saved, files)
    return [saved.path / name for name in files]
