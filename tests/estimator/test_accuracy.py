"""A quick slice of the accuracy suite, and the cases that defeat the published estimator."""

import pandas as pd
import pytest
from accuracy import figures
from accuracy.linkers import LINKERS, unique_match
from accuracy.scoring import score
from real_data import SHIW_FIELDS, shiw

import fdrbench
from fdrbench.estimator.kinds import graded_fields
from fdrbench.inputs.files import load_files
from fdrbench.stats.links import Links


@pytest.mark.parametrize("names", [["weak-4", "nltcs-13"], ["shiw-1-5", "febrl-1"]], ids=["simulated", "real"])
def test_the_suites_slice(names, request):
    if names[0].startswith("shiw"):
        request.getfixturevalue("data")
    rows = figures.with_errors(pd.concat(score(name, LINKERS, published=False)[0] for name in names))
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
