"""A quick slice of the accuracy suite, and the cases that defeat the published estimator."""

import numpy as np
import pandas as pd
import pytest
from accuracy import figures
from accuracy.linkers import LINKERS, unique_match
from accuracy.scoring import score
from real_data import SHIW_FIELDS, shiw

import fdrbench
from fdrbench.core.fields import Field
from fdrbench.core.links import Links
from fdrbench.estimator.frequencies import stranger_frequencies
from fdrbench.estimator.kinds import graded_fields
from fdrbench.inputs.load import load_files
from fdrbench.matching.comparer import Comparer


@pytest.mark.parametrize("names", [["weak-4", "nltcs-13"], ["shiw-1-5", "febrl-1"]], ids=["simulated", "real"])
def test_the_suites_slice(names, request):
    if names[0].startswith("shiw"):
        request.getfixturevalue("data")
    rows = figures.with_errors(pd.concat(score(name, LINKERS)[0] for name in names))
    many = rows[rows["many"]]
    assert len(many) >= 12
    assert many["fdr error"].median() <= 0.07
    assert many["fdr error"].quantile(0.9) <= 0.25
    assert rows["covered"].mean() >= 0.85


def test_decoys_that_copy_do_not_reassure_falsely(data):
    options = {"linker": unique_match, "synthesiser_options": {"leaf_size": 5}, "truth": "ID"}
    row = fdrbench.estimate(*shiw(AREA3=1), SHIW_FIELDS, **options).headline
    assert row["fdr_ratio"] < 0.7 * row["true_fdr"]
    assert row["fdr_low"] < row["true_fdr"] < row["fdr_high"]


def test_links_to_relatives_are_counted():
    files = fdrbench.simulate("names", size_a=8000, size_b=10_000, households=0.6, twins=0.04)
    row = fdrbench.estimate(files.a, files.b, files.fields, truth="id", thresholds=[0.3], repeats=5).headline
    assert row["fdr_ratio"] < 0.7 * row["true_fdr"]
    assert row["fdr"] == pytest.approx(row["true_fdr"], rel=0.25)


def test_dependent_fields_do_not_pass_for_matches():
    files = fdrbench.simulate("weak", size_a=3000, size_b=4000, overlap=0.2, power=1.5, dependence=0.85, seed=3)
    result = fdrbench.estimate(files.a, files.b, files.fields, truth="id", repeats=5)
    assert result.summary["diagnostics"]["overlap"] == pytest.approx(600, rel=0.3)
    assert result.headline["fdr_low"] < result.headline["true_fdr"] < result.headline["fdr_high"]


def test_small_counts_are_smoothed_only_where_they_are_noise():
    rng = np.random.default_rng(0)
    file = pd.DataFrame({"even": rng.integers(2000, size=6000), "skewed": rng.zipf(1.3, 6000)})
    comparison = Comparer(file, [Field("even", "exact"), Field("skewed", "exact")]).compare(file)
    even, skewed = (
        6000 * row[1:size] for row, size in zip(stranger_frequencies(comparison), comparison.values, strict=True)
    )
    assert np.quantile(even, [0.05, 0.95]) == pytest.approx(3, rel=0.2)
    assert skewed.min() < 0.5 and skewed.max() == pytest.approx(file["skewed"].value_counts().max(), rel=0.01)


def test_links_with_crossed_names_are_not_taken_for_false():
    files = fdrbench.simulate("names", size_a=2000, size_b=2500, power=0.2, errors=0)
    names, crossed = ["given_name", "surname"], files.b.copy()
    crossed.loc[::10, names] = crossed.loc[::10, names[::-1]].to_numpy()

    def in_any_order(a, b):
        a, b = (file.assign(**dict(zip(names, np.sort(file[names].fillna("")).T, strict=True))) for file in (a, b))
        return unique_match(a, b)

    row = fdrbench.estimate(files.a, crossed, files.fields, in_any_order, truth="id", repeats=5).headline
    assert row["fdr"] == pytest.approx(row["true_fdr"], abs=0.01)


def test_a_linker_may_compare_loosely_a_field_that_has_no_kind():
    files = fdrbench.simulate("names", size_a=900, size_b=1000, errors=0.15, power=0.3)
    fields = [str(field) for field in files.fields if field.kind != "exact"]

    def loosely(a, b):
        return fdrbench.link(a, b, fields)

    result = fdrbench.estimate(files.a, files.b, "given_name,surname,birth_year", loosely, truth="id")
    row = result.curve.iloc[0]
    assert row["fdr"] == pytest.approx(row["true_fdr"], rel=0.2)
    links = Links(*(result.links[name].to_numpy() for name in ("a_row", "b_row", "probability")))
    graded = graded_fields(load_files(files.a, files.b, "given_name,surname,sex")[0], links)
    assert [field.kind for field in graded] == ["name", "name", "exact"]


def test_leaving_out_hopeless_pairs_hardly_changes_the_estimate(people, monkeypatch):
    whole = fdrbench.estimate(people.a, people.b, people.fields).curve
    monkeypatch.setattr("fdrbench.estimator.reference._MANY_PAIRS", 0)
    pruned = fdrbench.estimate(people.a, people.b, people.fields).curve
    np.testing.assert_allclose(pruned["fdr"], whole["fdr"], rtol=0.05, atol=1e-3)
