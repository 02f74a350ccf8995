"""Call R through rpy2. Records and options cross as values, and rpy2 is imported only in the worker."""

import functools
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from fdrbench.inputs.texts import holds_lists
from fdrbench.plugins.contracts import Options, Plugin

# Run in a process of its own, since a mismatch between R and rpy2 can crash on import.
_LIST_PACKAGES = """
import rpy2.rinterface as r
r.embedded.set_initoptions(("rpy2", "--quiet", "--no-save", "--no-restore"))
r.initr()
print(*r.evalr('with(as.data.frame(utils::installed.packages()), paste0("package:", Package, "=", Version))'))
"""
_INSTALL_R = (
    'rpy2 cannot start R; install R and put it on the PATH. With R older than 4.5, also run: pip install "rpy2==3.5.17"'
)


class RError(Exception):
    """An error that R raised."""


class ROptions(Options):
    #: Show what R prints, which may include field values.
    verbose: bool = False


class RPlugin[ROptionsT: ROptions](Plugin[ROptionsT]):
    """A base for linkers and synthesisers that call R."""

    options_model: ClassVar[type[Options]] = ROptions
    requires = ("rpy2>=3.5.17",)
    isolated = True
    #: The R packages that the plugin needs, each with its oldest usable version.
    r_packages: ClassVar[Mapping[str, str]] = {}

    @classmethod
    def unavailable(cls) -> str | None:
        if problem := super().unavailable():
            return problem
        installed = installed_packages()
        if not installed:
            return _INSTALL_R
        missing = [name for name, oldest in cls.r_packages.items() if installed.get(name, ()) < _version(oldest)]
        commands = "; ".join(f'install.packages("{name}")' for name in missing)
        return f"an R package is missing or too old; in R, run: {commands}" if missing else None

    def call_r(self, script: Path | None, function: str, /, *values: Any, **named: Any) -> Any:
        """Call a function of an R script with the plugin's seed. The answer stays an R object."""
        from rpy2.rinterface_lib import callbacks

        shown = functools.partial(print, end="", file=sys.stderr) if self.options.verbose else lambda text: None
        callbacks.consolewrite_print = callbacks.consolewrite_warnerror = shown
        callee = _attempt(_bridge()["find_function"], {"script": script and str(script), "name": function}, self.seed)
        return _attempt(callee, [*(("", value) for value in values), *named.items()], self.seed)


def numbers_from_r(table: Any) -> pd.DataFrame:
    """An R data frame of numbers, with NaN for NA."""
    columns = _attempt(_bridge()["as_numbers"], {"table": table}, 0)
    arrays = [np.array(column, np.float64) for column in columns]
    return pd.DataFrame(dict(zip(columns.names if arrays else (), arrays, strict=True)))


def _attempt(callee: Any, arguments: Any, seed: int) -> Any:
    answer, problem = _bridge()["attempt"](callee, _named_list(arguments), seed)
    if len(problem):
        raise RError(problem[0])
    return answer


@functools.cache
def _bridge() -> Any:
    import rpy2.rinterface as r

    r.embedded.set_initoptions(("rpy2", "--quiet", "--no-save", "--no-restore"))
    r.initr()
    home = r.baseenv["new.env"](parent=r.baseenv)
    r.baseenv["sys.source"](str(Path(__file__).with_name("bridge.R")), home)
    return home


def _named_list(items: Any) -> Any:
    import rpy2.rinterface as r

    pairs = list(items.items() if isinstance(items, Mapping) else items)
    values = r.ListSexpVector([_to_r(value) for _, value in pairs])
    values.names = r.StrSexpVector([str(name) for name, _ in pairs])
    return values


def _to_r(value: Any) -> Any:
    import rpy2.rinterface as r

    if value is None or isinstance(value, r.Sexp):
        return r.NULL if value is None else value
    if isinstance(value, pd.DataFrame):
        dates = [dtype.kind == "M" for dtype in value.dtypes]
        return _bridge()["as_frame"](_named_list(value.items()), _to_r(dates))
    if isinstance(value, pd.Series):
        if holds_lists(value):
            return r.ListSexpVector([_to_r(None if items is None else np.asarray(items).tolist()) for items in value])
        if value.dtype.kind == "O":
            return r.StrSexpVector(value.astype(object).where(value.notna(), r.NA_Character).tolist())
        numbers = (value - pd.Timestamp(0)).dt.days if value.dtype.kind == "M" else value
        return r.FloatSexpVector(np.where(value.isna(), r.NA_Real, numbers.to_numpy(np.float64)))
    if isinstance(value, Mapping):
        return _named_list(value)
    items = list(value) if isinstance(value, list | tuple) else [value]
    for kind, vector in ((bool, r.BoolSexpVector), (int | float, r.FloatSexpVector), (str, r.StrSexpVector)):
        if all(isinstance(item, kind) for item in items):
            return vector(items)
    if not isinstance(value, list | tuple):
        raise TypeError(f"a {type(value).__name__} cannot be passed to R")
    return r.ListSexpVector([_to_r(item) for item in items])


@functools.cache
def installed_packages() -> dict[str, tuple[int, ...]]:
    """The version of each R package that R would load. It is empty if R does not start."""
    listing = subprocess.run(
        [sys.executable, "-c", _LIST_PACKAGES], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    found = [word.removeprefix("package:").split("=") for word in listing.stdout.split() if word.startswith("package:")]
    return {name: _version(version) for name, version in reversed(found)}


def _version(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.replace("-", ".").split(".")))
