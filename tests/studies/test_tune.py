import pandas as pd
import pytest

import fdrbench
from fdrbench import InputError
from fdrbench.harness.configuration import Configuration
from fdrbench.studies.tuning import tune

TARGET = 0.2
LINKERS = [{"name": "fs", "grid": {"min_probability": [0.999, 0.01], "term_frequencies": [True]}}]


@pytest.fixture(scope="module")
def study(people, tmp_path_factory):
    data = {"a": people.a, "b": people.b, "fields": people.fields, "truth": "id"}
    return {"data": data, "linkers": LINKERS, "seed": 4, "folder": tmp_path_factory.mktemp("study")}


@pytest.fixture(scope="module")
def tuning(study):
    return tune(study, TARGET)


def test_the_winner_has_the_most_true_links_within_the_target(tuning):
    assert tuning.configuration.linker_options["min_probability"] == 0.01
    assert tuning.winner["true_fdr"] <= TARGET and tuning.winner["fdr_high"] <= TARGET
    assert tuning.winner["true_recall"] > 0.5


def test_fresh_decoys_confirm_it_and_never_loosen_it(tuning):
    searched = tuning.runs.iloc[0]
    assert tuning.winner["linker"] == searched["linker"]
    assert tuning.winner["fdr"] != searched["fdr"]
    assert tuning.winner["threshold"] >= searched["threshold"]


def test_labels_play_no_part(study, tuning):
    assert tune(study | {"data": study["data"] | {"truth": None}}, TARGET).configuration == tuning.configuration


def test_estimate_and_link_reproduce_the_choice(tuning, people, tmp_path):
    loaded = fdrbench.load(tuning.save(tmp_path))
    assert (repr(loaded), loaded.page()) == (repr(tuning), tuning.page())
    result = fdrbench.estimate(people.a, people.b, config=tmp_path)
    assert list(result.headline[["links", "fdr"]]) == pytest.approx(list(tuning.winner[["links", "fdr"]]))
    links = fdrbench.link(people.a, people.b, config=loaded.configuration)
    pd.testing.assert_frame_equal(links, result.links.loc[: tuning.winner["links"] - 1, list(links)])


def test_a_target_out_of_reach_gives_no_configuration(study, people, tmp_path):
    tuning = tune(study, 0.0001)
    assert tuning.winner is None and "lowest upper bound within reach" in tuning.page()
    with pytest.raises(InputError, match="no configuration"):
        fdrbench.link(people.a, people.b, config=tuning.save(tmp_path))


def test_a_configuration_refuses_another_linker_or_fields(people):
    config = Configuration(fields=["surname", "sex"], threshold=0.5)
    with pytest.raises(InputError, match="sets linker and fields otherwise"):
        fdrbench.link(people.a, people.b, "surname", "bipartite", config=config)


def test_only_linkers_may_vary(study):
    with pytest.raises(InputError, match="also varies synthesiser"):
        tune(study | {"synthesisers": ["cart", "marginal"]}, TARGET)


def test_the_commands_chain(write_study, cli, tmp_path):
    write_study('linkers = "rule:link"')
    assert cli("tune", "study.toml", "--max-fdr", 0.9, "--out", "tuned").returncode == 0
    assert cli("link", "a.csv", "b.csv", "--config", "tuned/config.json", "--out", "links").returncode == 0
    assert len(pd.read_csv(tmp_path / "links" / "links.csv")) == fdrbench.load(tmp_path / "tuned").winner["links"]


def test_what_is_given_beats_a_configuration_even_if_it_is_the_default(people, tmp_path):
    (tmp_path / "config.json").write_text(
        '{"fields": ["surname", "sex"], "linker": "bipartite", "seed": 7, "threshold": 0.1}'
    )
    with pytest.raises(fdrbench.InputError, match="sets linker otherwise"):
        fdrbench.estimate(people.a, people.b, linker="fs", config=tmp_path)
    assert fdrbench.estimate(people.a, people.b, seed=0, repeats=1, config=tmp_path).summary["settings"]["seed"] == 0
