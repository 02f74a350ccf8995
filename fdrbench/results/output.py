"""The one way to draw, save and open whatever fdrbench returns."""

from __future__ import annotations  # So `inspect.signature` needs no import that is left until use.

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import pandas as pd
import pyarrow as pa

from fdrbench.core.errors import InputError
from fdrbench.report.charts import Chart
from fdrbench.results.folder import Content, PathLike, SavedFolder, save_folder

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: What a folder holds: its summary, and its files by name.
Contents = tuple[Mapping[str, Any], dict[str, Content]]


class Output(ABC):
    """Something that can be saved, and that may have charts."""

    #: What its folder says that it holds.
    kind: ClassVar[str]

    def charts(self) -> dict[str, Chart]:
        """What its figures show, by name."""
        return {}

    def figures(self) -> dict[str, Figure]:
        """Each chart as a matplotlib figure, by name."""
        return {name: self._draw(chart) for name, chart in self.charts().items()}

    def plot(self) -> Figure:
        """The charts side by side, in one matplotlib figure."""
        return self._draw(*self.charts().values())

    def save(self, path: PathLike) -> Path:
        """Write it to the folder `path`, whole or not at all, and return that."""
        return save_folder(path, self.kind, *self._contents())

    @abstractmethod
    def _contents(self) -> Contents: ...

    def _figure_files(self, formats: Sequence[str] = ("png", "pdf"), apart: bool = False) -> dict[str, Content]:
        from fdrbench.report.drawing import figure_files

        return {**figure_files(self.figures() if apart else {"figure": self.plot()}, formats)}

    def _draw(self, *charts: Chart) -> Figure:
        from fdrbench.report.drawing import draw

        if not charts:
            raise InputError("There is no chart to draw; read its tables.")
        return draw(*charts)


class Reported(Output):
    """A dataclass of tables and a summary, which has a page and can be opened again."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    summary: Any

    @abstractmethod
    def page(self) -> str:
        """The report, as one offline page of HTML."""

    @classmethod
    def from_folder(cls, saved: SavedFolder) -> Self:
        summary = dict(saved.summary)
        types = summary.pop("columns")
        tables = {name.removesuffix(".csv"): saved.table(name, columns) for name, columns in types.items()}
        return cls(summary=summary, **tables)  # type: ignore[call-arg]

    def report_files(self, figures: Sequence[str] = ()) -> dict[str, Content]:
        """The page, and each chart in the formats that `figures` names."""
        return {"report.html": self.page(), **(self._figure_files(figures, apart=True) if figures else {})}

    def _contents(self) -> Contents:
        values = {f"{field.name}.csv": getattr(self, field.name) for field in fields(self)}
        tables = {name: table for name, table in values.items() if isinstance(table, pd.DataFrame)}
        schemas = {name: pa.Schema.from_pandas(table, preserve_index=False) for name, table in tables.items()}
        types = {
            name: {each.name: str(each.type).replace("null", "string") for each in schema}
            for name, schema in schemas.items()
        }
        return self.summary | {"columns": types}, {**tables, **self.report_files()}
