"""Conformance checks, for the authors of plugins to call from their own tests."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd

from fdrbench.core.errors import PluginError
from fdrbench.core.fields import Field
from fdrbench.core.files import Files
from fdrbench.core.glossary import documented
from fdrbench.core.links import Links
from fdrbench.datasets.simulation import Simulation, simulate
from fdrbench.harness.decoys import DecoySource
from fdrbench.harness.linking import Linking
from fdrbench.harness.settings import Settings
from fdrbench.harness.views import view
from fdrbench.inputs.load import load_files
from fdrbench.inputs.truth import Truth
from fdrbench.plugins.failures import Role, blame
from fdrbench.plugins.outputs import checked_pairs
from fdrbench.plugins.registry import LinkerLike, SynthesiserLike, name_of

_COMMON_SHARE = 0.02


@documented
def check_linker(linker: LinkerLike, options: Mapping[str, Any] | None = None, files: Simulation | None = None) -> None:
    """Run a linker on small labelled files, and raise PluginError with every way in which it breaks the contract.

    Raises
    ------
    PluginError
        With every breach that was found.

    Examples
    --------
    >>> check_linker("exact")
    """
    settings = Settings.model_validate({"linker": linker, "linker_options": options or {}, "one_to_one": False})
    _report("linker", linker, _linker_problems(*_labelled(files, 150, 200), settings))


@documented
def check_synthesiser(
    synthesiser: SynthesiserLike, options: Mapping[str, Any] | None = None, files: Simulation | None = None
) -> None:
    """Fit a synthesiser to a small file, and raise PluginError with every way in which it breaks the contract.

    Raises
    ------
    PluginError
        With every breach that was found.

    Examples
    --------
    >>> check_synthesiser("marginal")
    """
    arguments = {"synthesiser": synthesiser, "synthesiser_options": options or {}, "decoy_ratio": 1}
    settings = Settings.model_validate(arguments)
    _report("synthesiser", synthesiser, _synthesiser_problems(_labelled(files, 300, 400)[0], settings))


def _linker_problems(files: Files, truth: Truth, settings: Settings) -> Iterator[str]:
    linking = Linking(files, settings)
    links = linking.run()
    if not _mostly_true(links, files, truth):
        yield "its best pairs are not mostly true; give row positions from 0, and higher scores to better pairs"
    try:
        json.dumps(linking.linker.describe())
    except TypeError:
        yield "describe() is not JSON-ready; return only text, numbers, lists and dicts"

    # A copy, as a worker would get. It links the files the other way round before it links these again.
    linking = cloudpickle.loads(cloudpickle.dumps(linking))
    pairs = checked_pairs(linking.linker(*view(files, linking.values)[::-1]), len(files.b), len(files.a), linking.name)
    if not _mostly_true(Links(*files.orient(pairs.b_row, pairs.a_row), pairs.score), files, truth):
        yield "it goes wrong when A and B change places; a_row is always a row of the first frame"
    if not _same(links, linking.run()):
        yield "the same files and seed gave other pairs; take all randomness from the seed, and keep no state"


def _synthesiser_problems(files: Files, settings: Settings) -> Iterator[str]:
    source, real = DecoySource(files, settings), files.large
    first, second = source.draw(0), source.draw(1)
    if first.records.equals(second.records):
        yield "two repeats gave the same decoys; take all randomness from rng"
    if not DecoySource(files, settings).draw(1).records.equals(second.records):
        yield "the same seed gave other decoys; take all randomness from the seed and rng, and keep no state"
    for k, (name, values) in enumerate(first.records.items()):
        missing, really_missing = values.isna().mean(), real[name].isna().mean()
        if really_missing >= _COMMON_SHARE and not missing:
            yield f"it drew no missing values of {name!r}; keep them, as the real file has them"
        if missing and not really_missing:
            yield f"it drew missing values of {name!r}, and the real file has none"
        if values.dropna().isin(real[name]).mean() < 0.2:
            yield f"few of its values of {name!r} occur in the real file, so its decoys could never be linked"
        if first.donors is not None:
            known = first.donors[:, k] >= 0
            given = real[name].take(first.donors[known, k]).reset_index(drop=True)
            if not given.equals(values[known].reset_index(drop=True)):
                yield f"its donors do not hold its values of {name!r}; give -1 where a value has no donor"


def _labelled(files: Simulation | None, size_a: int, size_b: int) -> tuple[Files, Truth]:
    """The user's files, or ones with every kind of field and some missing values."""
    if files is None:
        people = simulate("names", size_a=size_a, size_b=size_b, errors=0.02, missing=0.05)
        a, b = (
            frame.assign(visit=pd.Timestamp("2020-01-01") + pd.to_timedelta(frame["id"] * 37 % 300, "D"))
            for frame in (people.a, people.b)
        )
        files = Simulation(a, b, (*people.fields, Field("visit", "date")), people.truth)
    typed, truth = load_files(files.a, files.b, files.fields, files.truth)
    assert truth is not None
    return typed, truth


def _mostly_true(links: Links, files: Files, truth: Truth) -> bool:
    best = links.best_first()[np.arange(min(len(links), len(truth) // 2))]
    return len(best) > 0 and float(truth.holds(*files.orient(best.small, best.large)).mean()) > 0.5


def _same(first: Links, second: Links) -> bool:
    first, second = (links[np.argsort(links.keys)] for links in (first, second))
    return np.array_equal(first.keys, second.keys) and np.allclose(first.score, second.score)


def _report(role: Role, plugin: object, problems: Iterator[str]) -> None:
    with blame(role, name_of(plugin)):
        found = [f"\n- {problem}" for problem in problems]
    if found:
        raise PluginError(f"The {role} {name_of(plugin)!r} breaks the contract:{''.join(found)}")
