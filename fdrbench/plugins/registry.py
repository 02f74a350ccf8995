"""Find plugins by name through entry points, one at a time, so that a broken one cannot block the rest."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any, Literal

import numpy as np
import pandas as pd

from fdrbench.errors import FdrbenchError, InputError, PluginError
from fdrbench.fields import Field
from fdrbench.plugins.contracts import Linker, LinkFunction, Options, Plugin, Sample, SampleFunction, Synthesiser

Role = Literal["linker", "synthesiser"]
LinkerLike = str | type[Linker[Any]] | Linker[Any] | LinkFunction
SynthesiserLike = str | type[Synthesiser[Any]] | Synthesiser[Any] | SampleFunction


@dataclass(frozen=True)
class PluginStatus:
    """An installed plugin. `problem` says why it cannot run, and is None when it can."""

    role: Role
    name: str
    summary: str
    problem: str | None


def list_plugins() -> list[PluginStatus]:
    """Every installed linker and synthesiser, and whether it is ready."""
    roles: tuple[Role, ...] = ("linker", "synthesiser")
    return [_status(role, name) for role in roles for name in _names(role)]


def make_linker(
    linker: LinkerLike, fields: Sequence[Field], options: Mapping[str, Any] | None, seed: int
) -> Linker[Any]:
    """Build a linker from a name, a plugin class or instance, or a plain function."""
    return _make("linker", linker, _FunctionLinker, fields, options, seed)


def make_synthesiser(
    synthesiser: SynthesiserLike, fields: Sequence[Field], options: Mapping[str, Any] | None, seed: int
) -> Synthesiser[Any]:
    """Build a synthesiser from a name, a plugin class or instance, or a plain function."""
    return _make("synthesiser", synthesiser, _FunctionSynthesiser, fields, options, seed)


def name_of(plugin: object) -> str:
    """What to call a linker or a synthesiser in messages and saved settings."""
    return plugin if isinstance(plugin, str) else getattr(plugin, "__name__", type(plugin).__name__)


@contextmanager
def blame(role: Role, name: str) -> Iterator[None]:
    """Turn whatever a plugin raises into an error that names it."""
    try:
        yield
    except FdrbenchError:
        raise
    except Exception as error:
        raise PluginError(
            f"The {role} {name!r} failed with {type(error).__name__}: {error}. "
            f"Fix it or its options, or choose another {role}."
        ) from error


class _FunctionLinker(Linker[Options]):
    function: LinkFunction

    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        return self.function(a, b)


class _FunctionSynthesiser(Synthesiser[Options]):
    function: SampleFunction

    def fit(self, records: pd.DataFrame) -> None:
        self._records = records

    def sample(self, size: int, rng: np.random.Generator) -> Sample:
        return Sample(self.function(self._records.copy(), size, rng))


def _make(
    role: Role,
    choice: Any,
    wrapper: type[_FunctionLinker | _FunctionSynthesiser],
    fields: Sequence[Field],
    options: Mapping[str, Any] | None,
    seed: int,
) -> Any:
    name = name_of(choice)
    with blame(role, name):
        if isinstance(choice, str):
            choice = _load(role, choice)
        if isinstance(choice, type) and issubclass(choice, Plugin):
            if problem := choice.unavailable():
                raise PluginError(f"The {role} {name!r} cannot run: {problem}")
            return choice(fields, options, seed)
    if options:
        raise InputError(f"The {role} {name!r} is not a plugin class, so it takes no options; bind them to it.")
    if isinstance(choice, Plugin):
        return choice
    if not callable(choice):
        raise InputError(f"A {role} must be a name, a plugin or a function, not a {type(choice).__name__}.")
    plugin = wrapper(fields)
    plugin.function = choice
    return plugin


def _names(role: Role) -> list[str]:
    return sorted(entry_points(group=f"fdrbench.{role}s").names)


def _load(role: Role, name: str) -> Any:
    for point in entry_points(group=f"fdrbench.{role}s", name=name):
        return point.load()
    raise InputError(f"Unknown {role} {name!r}; choose from {', '.join(_names(role))}.")


def _status(role: Role, name: str) -> PluginStatus:
    try:
        with blame(role, name):
            plugin = _load(role, name)
            problem = plugin.unavailable() if hasattr(plugin, "unavailable") else None
    except FdrbenchError as error:
        return PluginStatus(role, name, "", str(error))
    return PluginStatus(role, name, (plugin.__doc__ or "").strip().partition("\n")[0], problem)
