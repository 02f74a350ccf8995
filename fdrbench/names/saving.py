"""How the results of these steps are saved: in a folder of their own, with a figure if they have one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fdrbench.report.charts import Chart
from fdrbench.results.folder import Content, PathLike, save_folder

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Charted(ABC):
    """A result with a figure."""

    @abstractmethod
    def charts(self) -> list[Chart]:
        """The figure's panels."""

    def plot(self) -> "Figure":
        from fdrbench.report.drawing import draw

        return draw(*self.charts())

    def _save(self, path: PathLike, kind: str, summary: Mapping[str, Any], files: Mapping[str, Content]) -> Path:
        from fdrbench.report.drawing import figure_files

        return save_folder(path, kind, summary, {**files, **figure_files({"figure": self.plot()}, ["png", "pdf"])})
