"""Estimate how many of a record linkage's links are false, without labels, for any linker."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fdrbench.errors import FdrbenchError, InputError, PluginError
    from fdrbench.fields import Field
    from fdrbench.harness.api import estimate, link
    from fdrbench.inputs.reading import Reading
    from fdrbench.loading import load
    from fdrbench.plugins.contracts import Linker, Options, Sample, Synthesiser
    from fdrbench.results.result import Result
    from fdrbench.simulation.files import simulate

# Names load on first use, so that `fdrbench --help` does not wait for numpy and pandas.
_HOMES = {
    "errors": ("FdrbenchError", "InputError", "PluginError"),
    "fields": ("Field",),
    "harness.api": ("estimate", "link"),
    "harness.rehearsal": ("rehearse",),
    "inputs.reading": ("Reading",),
    "loading": ("load",),
    "plugins.contracts": ("Linker", "Options", "Sample", "Synthesiser"),
    "results.result": ("Result",),
    "simulation.files": ("simulate",),
}
__all__ = [
    "FdrbenchError",
    "Field",
    "InputError",
    "Linker",
    "Options",
    "PluginError",
    "Reading",
    "Result",
    "Sample",
    "Synthesiser",
    "estimate",
    "link",
    "load",
    "simulate",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"fdrbench.{home}"), name)
    raise AttributeError(f"module 'fdrbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
