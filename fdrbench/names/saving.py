"""How the results of these steps are saved: in a folder of their own, with a figure if they have one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fdrbench.errors import InputError
from fdrbench.report.charts import Chart
from fdrbench.results.folder import SUMMARY, Content, PathLike, SavedFolder, check_destination, save_folder

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def check_apart(path: PathLike) -> None:
    """Refuse a folder that holds an estimate, which a save would replace, and which a review still needs."""
    check_destination(path)
    if (Path(path) / SUMMARY).exists() and SavedFolder(path).kind == "estimate":
        raise InputError(f"{path} holds an estimate, which this would replace; choose a folder of its own.")


def save_apart(path: PathLike, kind: str, summary: Mapping[str, Any], files: Mapping[str, Content]) -> Path:
    check_apart(path)
    return save_folder(path, kind, summary, files)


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

        return save_apart(path, kind, summary, {**files, **figure_files({"figure": self.plot()}, ["png", "pdf"])})
