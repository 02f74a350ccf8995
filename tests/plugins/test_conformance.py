import numpy as np
import pandas as pd
import pytest

import fdrbench
from fdrbench.harness.conformance import check_linker, check_synthesiser
from fdrbench.plugins.registry import list_plugins, make_synthesiser

LINKERS = {name: {} for name in ("fs", "bipartite", "exact", "splink", "recordlinkage", "fastlink", "brl")}
SYNTHESISERS = {name: {} for name in ("cart", "marginal", "arf", "copula", "sdv", "synthpop", "r-arf")}
SYNTHESISERS["ctgan"] = {"epochs": 1}
# These need a program, a script or tiny files, and are checked beside their other tests.
ELSEWHERE = {"command", "r", "flexrl"}


def test_every_plugin_of_ours_is_checked():
    assert {plugin.name for plugin in list_plugins()} == {*LINKERS, *SYNTHESISERS, *ELSEWHERE}


@pytest.mark.parametrize("name", LINKERS)
def test_linker(need, name):
    need(name)
    check_linker(name, LINKERS[name])


@pytest.mark.parametrize("name", SYNTHESISERS)
def test_synthesiser(need, name):
    need(name)
    check_synthesiser(name, SYNTHESISERS[name])


def join(a, b):
    pairs = a.reset_index(names="a_row").dropna().merge(b.reset_index(names="b_row"))
    return pairs[["a_row", "b_row"]].assign(probability=0.9)


@pytest.mark.parametrize(
    ("linker", "problem"),
    [
        (lambda a, b: join(a[::-1].reset_index(drop=True), b), "not mostly true"),
        (lambda a, b: join(*sorted((a, b), key=len)), "out of range|change places"),
        (lambda a, b: join(a, b).assign(probability=np.random.default_rng().random()), "same files and seed"),
        (lambda a, b: join(a, b).assign(probability=3), "outside 0 to 1"),
    ],
)
def test_a_faulty_linker_is_caught(linker, problem):
    with pytest.raises(fdrbench.PluginError, match=problem):
        check_linker(linker)


@pytest.mark.parametrize(
    ("synthesiser", "problem"),
    [
        (lambda records, size, rng: records.head(size), "same decoys"),
        (lambda records, size, rng: records.sample(size), "same seed gave other"),
        (lambda records, size, rng: records.dropna().sample(size, replace=True, random_state=rng), "no missing"),
        (lambda records, size, rng: records.sample(size, random_state=rng).assign(surname="Fake"), "few of its"),
        (lambda records, size, rng: fdrbench.Sample(records, rng.integers(size, size=records.shape)), "donors do not"),
    ],
)
def test_a_faulty_synthesiser_is_caught(synthesiser, problem):
    with pytest.raises(fdrbench.PluginError, match=problem):
        check_synthesiser(synthesiser)


def test_arf_keeps_dependence_and_frequencies_without_copying():
    rng = np.random.default_rng(0)
    region = rng.integers(8, size=3000)
    records = pd.DataFrame({"region": region, "town": region * 10 + rng.integers(3, size=3000), "serial": range(3000)})
    synthesiser = make_synthesiser("arf", list(map(fdrbench.Field, records)), {}, 0)
    synthesiser.fit(records)
    sample = synthesiser.sample(20_000, rng)
    assert (sample.records["town"] // 10 == sample.records["region"]).mean() > 0.8
    assert np.bincount(sample.records["region"]) / 20_000 == pytest.approx(np.bincount(region) / 3000, abs=0.01)
    assert (sample.donors[:, 0] == sample.donors[:, 2]).mean() < 1 / 20
