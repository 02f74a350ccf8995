from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit

import fdrbench
from fdrbench import InputError
from fdrbench.analysis.linked import analyse


@pytest.fixture(scope="module")
def files():
    """A has x, and B has outcomes that depend on x and on a linking field."""
    made, rng = fdrbench.simulate("weak", size_a=3000, size_b=3500, seed=3), np.random.default_rng(0)
    people = pd.concat([made.a, made.b]).groupby("id")[["sex"]].first().fillna(1)
    people["x"] = rng.standard_normal(len(people)) + people.pop("sex")
    people["y"] = -5 + 20 * people["x"] + rng.standard_normal(len(people))
    people["ill"] = rng.random(len(people)) < expit(-3 + 2 * people["x"])
    return made.a.join(people["x"], on="id"), made.b.join(people[["y", "ill"]], on="id"), made.fields


@pytest.fixture(scope="module")
def estimated(files):
    return fdrbench.estimate(*files, truth="id", thresholds=[0.1])


@pytest.fixture(scope="module")
def linked(estimated, files):
    return analyse(estimated, *files[:2])


def test_the_table_joins_each_link_to_its_records(linked, files):
    table = linked.table()
    assert len(table) == linked.row["links"]
    assert (table["id_a"] != table["id_b"]).mean() == pytest.approx(linked.row["true_fdr"])
    assert (table["y"] == files[1]["y"].to_numpy()[table["b_row"]]).all()


def test_other_files_are_refused(estimated, files):
    with pytest.raises(InputError, match="File A is not the file that was linked"):
        analyse(estimated, files[0].sort_values("x"), files[1])


def test_balance_shows_who_was_linked(estimated, linked, files):
    marked = files[0].assign(found=files[0].index.isin(linked.table()["a_row"]))
    balance = analyse(estimated, marked, files[1]).balance().set_index(["file", "column"])["difference"]
    assert balance["a", "found"] > 0.5 > 0.15 > abs(balance["a", "x"])


def test_subgroups_add_up_and_find_the_worse_group(estimated, linked, files):
    a = files[0].assign(partnered=files[0]["id"].isin(files[1]["id"]))
    groups = analyse(estimated, a, files[1]).fdr_by("partnered").set_index("group")
    sexes = linked.fdr_by("sex").dropna(subset="fdr")
    assert sexes["links"].sum() == linked.row["links"]
    assert sexes["links"] @ sexes["fdr"] == pytest.approx(linked.row["links"] * linked.row["fdr"], rel=0.02)
    assert groups.loc[False, "fdr_low"] > groups.loc[True, "fdr_high"]
    assert linked.fdr_by("ill")["links"].sum() == linked.row["links"]
    with pytest.raises(InputError, match="Neither file has a column 'well'"):
        linked.fdr_by("well")


@pytest.mark.parametrize(("formula", "family", "slope"), [("y ~ x", "linear", 20), ("ill ~ x", "logistic", 2)])
def test_the_correction_recovers_the_slope(linked, formula, family, slope):
    regression = linked.regress(formula, family)
    x = regression.coefficients.loc["x"]
    assert x["naive_high"] < slope and x["corrected_low"] < slope < x["corrected_high"]
    assert abs(x["corrected"] - slope) < 0.5 * abs(x["naive"] - slope)
    assert regression.curve["threshold"].nunique() > 5
    assert regression.plot().axes[0].get_title("left") == "x"


def test_with_no_false_links_it_is_statsmodels_own_fit(linked):
    sure = replace(linked, row=pd.Series(dict(linked.row) | {"fdr": 0.0, "fdr_low": 0.0, "fdr_high": 0.0}))
    formula = "y ~ x + C(sex_a) + education_b"
    ours, theirs = (
        sure.regress(formula).coefficients,
        smf.ols(formula, linked.table().astype(float)).fit(cov_type="HC0"),
    )
    for fit in ("naive", "corrected"):
        assert list(ours[fit]) == pytest.approx(list(theirs.params))
    assert list(ours["corrected_high"]) == pytest.approx(list(theirs.conf_int()[1]))


def test_the_fdrs_uncertainty_widens_the_interval(linked):
    def high(**bounds):
        row = pd.Series(dict(linked.row) | bounds)
        return replace(linked, row=row).regress("y ~ x").coefficients.loc["x", "corrected_high"]

    assert high(fdr_high=linked.row["fdr"]) < high() < high(fdr_high=1.0) == np.inf


@pytest.mark.parametrize(
    ("formula", "family", "message"),
    [
        ("y ~ sex", "linear", "takes _a or _b"),
        ("weight ~ x", "linear", "outcome ~ terms"),
        ("y ~ x", "logistic", "must be 0 or 1"),
        ("y ~ x", "poisson", "Unknown family"),
        ("y ~ x + I(2 * x)", "linear", "terms repeat each other"),
    ],
)
def test_bad_models_are_explained(linked, formula, family, message):
    with pytest.raises(InputError, match=message):
        linked.regress(formula, family)


def test_the_command_reads_numbers_from_csv(estimated, linked, files, command, tmp_path):
    files[0].to_csv(tmp_path / "a.csv", index=False, sep=";", decimal=",")
    files[1].to_csv(tmp_path / "b.csv", index=False)
    estimated.save(tmp_path / "results")
    done = command("analyse", "results", "a.csv", "b.csv", "--out", "out", "--by", "sex", "--model", "y ~ x")
    assert done.returncode == 0, done.stderr
    saved = pd.read_csv(tmp_path / "out" / "regression.csv")
    assert list(saved["corrected"]) == pytest.approx(list(linked.regress("y ~ x").curve["corrected"]))
    assert len(pd.read_csv(tmp_path / "out" / "linked.csv")) == linked.row["links"]
