from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from accuracy.linkers import exact_join

import fdrbench


@pytest.fixture(scope="module")
def weak():
    return fdrbench.simulate("weak", size_a=1500, size_b=2000, power=0.6, dependence=0.9)


def estimate(files, **arguments):
    return fdrbench.estimate(files.a, files.b, files.fields, **arguments)


def failed(result):
    return {check.name for check in result.verdict.checks if not check.passed}


def test_good_decoys_and_a_steady_linker_are_sound(weak):
    assert str(estimate(weak).verdict) == "Verdict: sound. No diagnostic found a problem with the estimate."


def test_decoys_that_ignore_dependence_are_noticed(weak):
    result = estimate(weak, synthesiser="marginal")
    assert "realism" in failed(result)
    assert result.verdict.level == result.headline["verdict"] == result.summary["diagnostics"]["verdict"] == "doubtful"


def test_decoys_that_copy_are_noticed(people):
    assert "copying" in failed(estimate(people, synthesiser=lambda b, size, rng: b.sample(size, random_state=rng)))


def test_an_unsteady_linker_is_noticed(weak):
    rng = np.random.default_rng(0)
    assert "disturbance" in failed(
        estimate(weak, linker=lambda a, b: exact_join(a, b).sample(frac=0.5, random_state=rng))
    )


@pytest.mark.parametrize("sizes", [(1500, 2000), (2500, 2000)], ids=["in the larger", "in the smaller"])
def test_duplicates_are_noticed_and_not_taken_for_false_links(sizes):
    files = fdrbench.simulate("names", size_a=sizes[0], size_b=sizes[1], duplicates=0.15)
    result = estimate(files, one_to_one=False, truth=files.truth)
    assert "File B seems to hold about" in repr(result)
    assert result.summary["diagnostics"]["duplicates"]["a"] == 0 < result.summary["diagnostics"]["duplicates"]["b"]
    assert result.headline["fdr"] == pytest.approx(result.headline["true_fdr"], abs=0.04)


@pytest.fixture(scope="module")
def with_one_name():
    files = fdrbench.simulate("names", size_a=1500, size_b=2000, duplicates=0.15)
    return estimate(replace(files, fields=files.fields[1:]), one_to_one=False, truth=files.truth)


def test_duplicates_that_could_be_relatives_are_doubted(with_one_name):
    row = with_one_name.headline
    assert "duplicates" in failed(with_one_name)
    assert row["fdr_low"] < row["true_fdr"] < row["fdr_high"]


@pytest.mark.xfail(strict=True, reason="Relatives who are equal on every field pass for one person: 26% for 31%")
def test_duplicates_that_could_be_relatives_are_estimated_as_well(with_one_name):
    assert with_one_name.headline["fdr"] == pytest.approx(with_one_name.headline["true_fdr"], abs=0.04)


def test_no_decoy_links_give_a_positive_upper_bound():
    result = estimate(fdrbench.simulate("names", size_a=500, size_b=600, twins=0), linker=exact_join)
    row = result.headline
    assert row["decoy_links"] == row["fdr_low"] == 0
    assert row["fdr_high"] * row["links"] > 3
    assert result.verdict.level == "sound"


def test_a_wide_interval_is_doubtful():
    result = estimate(fdrbench.simulate("weak", size_a=60, size_b=80, power=0.2))
    assert result.headline["fdr_high"] > 1.6 * result.headline["fdr"]
    assert "width" in failed(result)


def test_one_field_settles_nothing():
    a, b = pd.DataFrame({"code": np.arange(900)}), pd.DataFrame({"code": np.arange(300, 1500)})
    result = fdrbench.estimate(a, b, "code", "exact")
    assert (result.headline["links"], result.headline["fdr_high"]) == (600, 1)
    assert "fields" in failed(result)
    assert result.choose(max_fdr=0.5) is None


@pytest.mark.xfail(strict=True, reason="Where the model explains every link, repeats do not narrow the interval")
def test_precision_adds_repeats_until_it_is_reached(weak):
    def half_width(row):
        return (row["fdr_high"] - row["fdr_low"]) / 2 / row["fdr"]

    start = {"repeats": 1, "decoy_ratio": 0.05, "thresholds": [0.1]}
    target = 0.85 * half_width(estimate(weak, **start).headline)
    result = estimate(weak, precision=target, **start)
    assert result.summary["settings"]["repeats"] > 1
    assert half_width(result.headline) <= target


def test_precision_adds_repeats_where_the_estimate_rests_on_synthetic_decoys(weak):
    def coded(file, sign):
        return file.assign(region=file["region"] + sign * 2, birth_year=file["birth_year"] + sign * 9)

    files = replace(weak, b=coded(weak.b, 1))
    start = {"repeats": 1, "decoy_ratio": 0.05, "linker": lambda a, b: exact_join(a, coded(b, -1))}
    first, result = estimate(files, **start), estimate(files, precision=0.3, **start)
    assert result.summary["settings"]["repeats"] > 1
    assert result.headline["decoy_error"] < 0.75 * first.headline["decoy_error"]


def test_a_precision_out_of_reach_is_reported(weak):
    assert "precision" in failed(estimate(weak, precision=0.001, decoy_ratio=0.5))


@pytest.mark.parametrize(("preset", "power"), [("names", 0.03), ("nltcs", 0.15)])
def test_a_rehearsal_scores_the_estimate_on_files_like_the_users(preset, power):
    files = fdrbench.simulate(preset, size_a=2500, size_b=2000, power=power, errors=0.08)
    rehearsal = fdrbench.rehearse(files.a, files.b, files.fields, rehearsals=3, repeats=5)
    assert rehearsal.table["true_fdr"].mean() == pytest.approx(estimate(files, truth="id").headline.true_fdr, rel=0.5)
    assert rehearsal.table["fdr"].mean() == pytest.approx(rehearsal.table["true_fdr"].mean(), rel=0.35)
    assert repr(rehearsal).startswith("In 3 rehearsals")


@pytest.mark.xfail(strict=True, reason="A good linkage with few decoy links and a small upper bound is sound")
def test_no_decoy_links_are_doubted():
    result = estimate(fdrbench.simulate("names", size_a=500, size_b=600, twins=0), linker=exact_join)
    assert "decoy links" in failed(result)


def test_ties_that_a_linker_breaks_at_random_are_no_disturbance():
    rng, files = np.random.default_rng(0), fdrbench.simulate("weak", size_a=1500, size_b=2000, power=0.1)
    result = estimate(
        files, linker=lambda a, b: exact_join(a, b).sample(frac=1, random_state=rng).drop_duplicates("a_row")
    )
    assert result.headline["disturbance"] == 0
