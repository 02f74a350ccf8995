"""Estimate how many of a record linkage's links are false, without labels, for any linker."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fdrbench.analysis.linked import analyse as analyse
    from fdrbench.errors import FdrbenchError as FdrbenchError
    from fdrbench.errors import InputError as InputError
    from fdrbench.errors import PluginError as PluginError
    from fdrbench.fields import Field as Field
    from fdrbench.guard.check import check as check
    from fdrbench.harness.api import estimate as estimate
    from fdrbench.harness.api import link as link
    from fdrbench.harness.conformance import check_linker as check_linker
    from fdrbench.harness.conformance import check_synthesiser as check_synthesiser
    from fdrbench.harness.finished import evaluate as evaluate
    from fdrbench.harness.offline import export_runs as export_runs
    from fdrbench.harness.offline import import_pairs as import_pairs
    from fdrbench.harness.rehearsal import rehearse as rehearse
    from fdrbench.inputs.profile import profile as profile
    from fdrbench.inputs.reading import Reading as Reading
    from fdrbench.loading import load as load
    from fdrbench.plugins.contracts import Linker as Linker
    from fdrbench.plugins.contracts import Options as Options
    from fdrbench.plugins.contracts import Sample as Sample
    from fdrbench.plugins.contracts import Synthesiser as Synthesiser
    from fdrbench.rebuild import rebuild_report as rebuild_report
    from fdrbench.results.result import Result as Result
    from fdrbench.simulation.files import simulate as simulate
    from fdrbench.studies.comparison import compare as compare
    from fdrbench.studies.tuning import tune as tune

# Names load on first use, so that `fdrbench --help` does not wait for numpy and pandas.
_HOMES = {
    "analysis.linked": ("analyse",),
    "errors": ("FdrbenchError", "InputError", "PluginError"),
    "fields": ("Field",),
    "harness.api": ("estimate", "link"),
    "harness.conformance": ("check_linker", "check_synthesiser"),
    "harness.finished": ("evaluate",),
    "harness.offline": ("export_runs", "import_pairs"),
    "harness.rehearsal": ("rehearse",),
    "inputs.profile": ("profile",),
    "inputs.reading": ("Reading",),
    "loading": ("load",),
    "plugins.contracts": ("Linker", "Options", "Sample", "Synthesiser"),
    "rebuild": ("rebuild_report",),
    "results.result": ("Result",),
    "simulation.files": ("simulate",),
    "studies.comparison": ("compare",),
    "guard.check": ("check",),
    "studies.tuning": ("tune",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"fdrbench.{home}"), name)
    raise AttributeError(f"module 'fdrbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(name for names in _HOMES.values() for name in names)
