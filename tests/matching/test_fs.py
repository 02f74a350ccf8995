import numpy as np
import pandas as pd
import pytest
from fdrbench_adapters.fs import FellegiSunter

import fdrbench
from fdrbench.inputs.load import load_files


def pairs(links):
    return set(zip(links["a_row"], links["b_row"], strict=True))


def confident(*arguments, **options):
    return pairs(fdrbench.link(*arguments, **options).query("probability >= 0.5"))


@pytest.mark.parametrize("preset", ["names", "nltcs", "perinatal", "mexico"])
def test_automatic_candidates_find_what_comparing_every_pair_finds(preset):
    files = fdrbench.simulate(preset, size_a=600, size_b=800, errors=0.08)
    a, b, fields = files.a.assign(all=1), files.b.assign(all=1), [*files.fields, "all"]
    automatic = pairs(fdrbench.link(a, b, fields, one_to_one=False))
    exhaustive = confident(a, b, fields, one_to_one=False, linker_options={"blocking": "all"})
    assert len(exhaustive) > 100
    assert len(automatic & exhaustive) >= 0.98 * len(exhaustive)


@pytest.mark.parametrize("options", [{}, {"blocking": "soundex:surname,town+birth_year"}, {"preset": "mexico"}])
def test_remembered_comparisons_give_the_result_of_a_fresh_run(people, options):
    files, _ = load_files(people.a, people.b, people.fields)
    linker = FellegiSunter(files.fields, options)
    linker(files.a, files.b.iloc[200:])
    changed = files.b.sample(frac=1, random_state=0, ignore_index=True)
    for a in (files.a, files.a.iloc[100:]):
        pd.testing.assert_frame_equal(linker(a, changed), FellegiSunter(files.fields, options)(a, changed))


def test_only_pairs_that_pass_a_rule_are_linked(people):
    links = fdrbench.link(people.a, people.b, people.fields, linker_options={"blocking": ["town+sex"]})
    a, b = (file[["town", "sex"]].to_numpy()[links[row]] for file, row in ((people.a, "a_row"), (people.b, "b_row")))
    assert len(links) > 300
    assert (a == b).all()


def test_swapping_the_files_swaps_the_links(people):
    forward = confident(people.a, people.b, people.fields, one_to_one=False)
    assert {(j, i) for i, j in confident(people.b, people.a, people.fields, one_to_one=False)} == forward


def test_neighbours_are_not_linked_for_sharing_both_a_town_and_its_state():
    files = fdrbench.simulate("mexico", size_a=12_000, size_b=4000)
    links, truth = confident(files.a, files.b, files.fields), pairs(files.truth)
    assert len(links & truth) > 0.97 * max(len(links), len(truth))


def test_disjoint_files_give_few_links():
    files = fdrbench.simulate("names", size_a=800, size_b=800, overlap=0, households=0, twins=0)
    assert len(confident(files.a, files.b, files.fields)) < 8


@pytest.mark.parametrize("options", [{}, {"blocking": "trigram"}, {"preset": "mexico"}])
def test_tiny_files(options):
    one = pd.DataFrame({"name": ["Ana Lopez"], "born": [1950]})
    two = pd.DataFrame({"name": ["Eva Ruiz", "Ana Lopez"], "born": [1980, 1950]})
    assert pairs(fdrbench.link(one, one, "name:name,born:number", linker_options=options)) == {(0, 0)}
    assert pairs(fdrbench.link(one, two, "name:name,born:number", linker_options=options)) == {(0, 1)}


@pytest.mark.parametrize("options", [{"blocking": "trigram"}, {"preset": "mexico"}])
def test_no_candidates_give_no_links(options):
    a, b = pd.DataFrame({"name": ["Ana Lopez"]}), pd.DataFrame({"name": ["Eva Ruiz"]})
    assert FellegiSunter([fdrbench.Field("name", "name")], options)(a, b).empty


def test_one_field():
    a, b = pd.DataFrame({"code": np.arange(100)}), pd.DataFrame({"code": np.arange(20, 140)})
    assert pairs(fdrbench.link(a, b, "code")) == {(row + 20, row) for row in range(80)}


def test_a_graded_field_counts_even_if_all_its_values_are_near_each_other():
    files = fdrbench.simulate("perinatal", size_a=1000, size_b=1500, power=0.02, errors=0.1)
    assert np.ptp(pd.to_datetime(files.b["delivery"]).dropna()) <= pd.Timedelta(days=31)
    levels = fdrbench.estimate(files.a, files.b, files.fields, repeats=1).summary["model"]["levels"]
    weights = {row["level"]: row["weight"] for row in levels if row["field"] == "delivery"}
    assert weights["equal"] > 3 and weights["different"] <= weights["near"] < 0
