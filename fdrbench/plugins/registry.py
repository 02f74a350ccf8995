"""Find plugins by name through entry points, one at a time, so that a broken one cannot block the rest."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any

import numpy as np
import pandas as pd

from fdrbench.core.errors import FdrbenchError, InputError, PluginError
from fdrbench.core.fields import Field
from fdrbench.plugins.contracts import Linker, LinkFunction, Options, Plugin, Sample, SampleFunction, Synthesiser
from fdrbench.plugins.failures import Role, blame
from fdrbench.plugins.importing import import_object

LinkerLike = str | type[Linker[Any]] | Linker[Any] | LinkFunction
SynthesiserLike = str | type[Synthesiser[Any]] | Synthesiser[Any] | SampleFunction

_BASES: dict[Role, type[Plugin[Any]]] = {"linker": Linker, "synthesiser": Synthesiser}
_ARGUMENTS: dict[Role, tuple[str, ...]] = {"linker": ("a", "b"), "synthesiser": ("records", "size", "rng")}


@dataclass(frozen=True)
class PluginStatus:
    """An installed plugin. `problem` says why it cannot run, and is None when it can."""

    role: Role
    name: str
    summary: str
    problem: str | None


def list_plugins() -> list[PluginStatus]:
    """Every installed linker and synthesiser, and whether it is ready."""
    return [_status(role, name) for role in _BASES for name in _names(role)]


def make_linker(
    linker: LinkerLike, fields: Sequence[Field], options: Mapping[str, Any] | None, seed: int
) -> Linker[Any]:
    """Build a linker from a name, a plugin class or instance, a function, or a wrapped tool's object."""
    return _make("linker", linker, fields, options or {}, seed)


def make_synthesiser(
    synthesiser: SynthesiserLike, fields: Sequence[Field], options: Mapping[str, Any] | None, seed: int
) -> Synthesiser[Any]:
    """Build a synthesiser from a name, a plugin class or instance, a function, or a wrapped tool's object."""
    return _make("synthesiser", synthesiser, fields, options or {}, seed)


def fields_of(linker: LinkerLike, options: Mapping[str, Any] | None) -> Sequence[str]:
    """The linking fields that a linker's own model names, if it has one."""
    with blame("linker", name_of(linker)):
        choice, options = _resolved("linker", linker, options or {})
        return choice.fields_of(options) if isinstance(choice, type) and issubclass(choice, Linker) else ()


def name_of(plugin: object) -> str:
    """What to call a linker or a synthesiser in messages and saved settings."""
    return plugin if isinstance(plugin, str) else getattr(plugin, "__name__", type(plugin).__name__)


class _FunctionLinker(Linker[Options]):
    function: LinkFunction
    values = "given"

    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        return self.function(a, b)


class _FunctionSynthesiser(Synthesiser[Options]):
    function: SampleFunction

    def fit(self, records: pd.DataFrame) -> None:
        self._records = records

    def sample(self, size: int, rng: np.random.Generator) -> Sample:
        drawn = self.function(self._records.copy(), size, rng)
        return drawn if isinstance(drawn, Sample) else Sample(drawn)


def _make(role: Role, choice: Any, fields: Sequence[Field], options: Mapping[str, Any], seed: int) -> Any:
    name = name_of(choice)
    with blame(role, name):
        choice, options = _resolved(role, choice, options)
        if isinstance(choice, type) and issubclass(choice, _BASES[role]):
            return choice(fields, options, seed)
    if isinstance(choice, _BASES[role]):
        if options:
            raise InputError(f"The {role} {name!r} is already built, so it takes no options; pass its class.")
        return choice
    if isinstance(choice, type | Plugin) or not callable(choice):
        raise InputError(f"{name!r} is not a {role}; give a name, a {role} plugin or a function.")
    plugin = _FunctionLinker(fields) if role == "linker" else _FunctionSynthesiser(fields)
    plugin.function = _with_options(role, name, choice, options)
    return plugin


def _resolved(role: Role, choice: Any, options: Mapping[str, Any]) -> tuple[Any, Mapping[str, Any]]:
    """What a name or a wrapped tool's object stands for, and its options."""
    name = name_of(choice)
    if isinstance(choice, str):
        choice = _load(role, choice)
    if adapter := _adapter_of(role, choice):
        choice, options = adapter, {adapter.object_option: choice, **options}
    if isinstance(choice, type) and issubclass(choice, _BASES[role]) and (problem := choice.unavailable()):
        raise PluginError(f"The {role} {name!r} cannot run: {problem}")
    return choice, options


def _with_options(role: Role, name: str, function: Callable[..., Any], options: Mapping[str, Any]) -> Any:
    """The function with the options as its keyword arguments."""
    arguments = _ARGUMENTS[role]
    try:
        inspect.signature(function).bind(*arguments, **options)
    except TypeError as error:
        raise InputError(
            f"The {role} {name!r} cannot be called with ({', '.join([*arguments, *options])}): {error}. "
            "Change its parameters or its options."
        ) from None
    except ValueError:
        pass  # Compiled functions may have no signature.
    return functools.partial(function, **options)


def _adapter_of(role: Role, choice: object) -> Any:
    """The plugin that is named after the package of the user's object, if it takes such objects."""
    kind = choice if isinstance(choice, type) else type(choice)
    packages = {base.__module__.partition(".")[0] for base in kind.__mro__}
    adapters = () if issubclass(kind, Plugin) else (_load(role, name) for name in _names(role) if name in packages)
    return next((adapter for adapter in adapters if getattr(adapter, "object_option", None)), None)


def _names(role: Role) -> list[str]:
    return sorted(entry_points(group=f"fdrbench.{role}s").names)


def _load(role: Role, name: str) -> Any:
    for point in entry_points(group=f"fdrbench.{role}s", name=name):
        return point.load()
    if ":" in name:
        return import_object(name)
    raise InputError(f"Unknown {role} {name!r}; choose from {', '.join(_names(role))}, or give module:function.")


def _status(role: Role, name: str) -> PluginStatus:
    try:
        with blame(role, name):
            plugin = _load(role, name)
            problem = plugin.unavailable() if hasattr(plugin, "unavailable") else None
    except FdrbenchError as error:
        return PluginStatus(role, name, "", str(error))
    return PluginStatus(role, name, (plugin.__doc__ or "").strip().partition("\n")[0], problem)
