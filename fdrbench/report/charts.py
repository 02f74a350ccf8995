"""What a chart shows, apart from how it is drawn. `drawing.draw` draws it with matplotlib, for export.

Pages draw it as SVG themselves, on ticks of their own. With matplotlib a save takes 1.2 s in place of 0.1 s, and its
text would shrink with the page.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fdrbench.core.arrays import Floats

_MOST_TICKS = 5


class Style(NamedTuple):
    """How one series looks. Dashes and markers tell series apart where colour is lost."""

    colour: str
    #: Lengths of dashes and gaps, in line widths.
    dashes: tuple[float, ...]
    marker: Literal["o", "s", "^", "D", "v"]


#: Colours from Okabe and Ito's palette for colour-blind readers.
STYLES = (
    Style("#0072b2", (), "o"),
    Style("#d55e00", (3, 1.5), "s"),
    Style("#000000", (1, 1.2), "^"),
    Style("#009e73", (5, 1.2, 1, 1.2), "D"),
    Style("#cc79a7", (7, 2), "v"),
    Style("#e69f00", (4, 1.2, 1, 1.2, 1, 1.2), "o"),
    Style("#56b4e9", (1, 3), "s"),
)
_GUIDE = Style("#8a8a8a", (12, 3), "o")


@dataclass(frozen=True, eq=False)
class Series:
    """Values to draw. `low` and `high` are a band round a line, or error bars on points.

    An "area" is filled down to the axis. A "guide" is a thin grey line, such as a target or the diagonal.
    """

    label: str
    x: ArrayLike
    y: ArrayLike
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    kind: Literal["line", "points", "area", "guide"] = "line"

    @cached_property
    def values(self) -> Floats:
        """The rows x, y, low and high, without the points that are undefined."""
        bounds = [self.y if bound is None else bound for bound in (self.low, self.high)]
        values = np.array([np.asarray(row, float) for row in (self.x, self.y, *bounds)])
        values = values[:, np.isfinite(values[:2]).all(axis=0)]
        return np.where(np.isfinite(values), values, values[1])


@dataclass(frozen=True)
class Axis:
    """An axis's label and scale. It reaches down to 0 unless `zero` is off or it is logarithmic."""

    label: str
    percent: bool = False
    log: bool = False
    zero: bool = True
    #: Values above this do not stretch the axis.
    most: float = math.inf


class Ruler:
    """Round limits and ticks that cover some values.

    >>> list(Ruler(Axis("FDR", percent=True), np.array([0.02, 0.13])).ticks.values())
    ['0%', '5%', '10%', '15%']
    """

    def __init__(self, axis: Axis, values: Floats) -> None:
        self.log, values = axis.log, np.minimum(values, axis.most)
        values = np.log10(values[values > 0]) if axis.log else np.append(values, [0] * axis.zero)
        low, high = (values.min(), values.max()) if len(values) else (0, 0)
        span = high - low if high - low > 1e-9 else 1
        unit = 10.0 ** math.floor(math.log10(span / _MOST_TICKS))
        step = next(unit * size for size in (1, 2, 5, 10) if span <= unit * size * _MOST_TICKS * (1 + 1e-9))
        step = max(step, 1) if axis.log else step
        first = math.floor(low / step + 1e-9)
        marks = step * np.arange(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)
        self._start, self._end = marks[0], marks[-1]
        ticks = (10.0**marks if axis.log else marks).tolist()
        #: Each tick's label, by its value. The first and the last are the limits.
        self.ticks = {tick: _tick_label(tick, axis.percent, short=ticks[-1] >= 50_000) for tick in ticks}

    def place(self, values: ArrayLike) -> Floats:
        """How far along the axis each value lies, from 0 to 100."""
        along = np.log10(np.maximum(values, 1e-300)) if self.log else np.asarray(values, float)
        return np.clip(100 * (along - self._start) / (self._end - self._start), 0, 100).round(2)


@dataclass(frozen=True, eq=False)
class Chart:
    """Series on one pair of axes."""

    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    #: The place along x of the chosen threshold.
    mark: float | None = None

    @cached_property
    def scales(self) -> tuple[Ruler, Ruler]:
        values = np.hstack([np.empty((4, 0)), *(series.values for series in self.series)])
        return Ruler(self.x, values[0]), Ruler(self.y, values[1:].ravel())

    @property
    def styled(self) -> list[tuple[Series, Style]]:
        styles = cycle(STYLES)
        return [(series, _GUIDE if series.kind == "guide" else next(styles)) for series in self.series]


def _tick_label(tick: float, percent: bool, short: bool) -> str:
    if percent:
        return f"{100 * tick:.6g}%"
    size, suffix = (1e6, "M") if tick >= 1e6 else (1e3, "k") if short and tick >= 1e3 else (1, "")
    return f"{tick / size:,.12g}{suffix}"
