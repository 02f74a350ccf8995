"""Files and linkers that break the published estimator, or a model of independent strangers."""

import numpy as np
import pandas as pd
import pytest
from accuracy.linkers import exact_join, stepwise

import fdrbench


def covered(row):
    return row["fdr_low"] <= row["true_fdr"] <= row["fdr_high"]


def test_the_baseball_example(data, command):
    files = [data / f"real/baseball_{side}.csv.gz" for side in "ab"]
    fields = "birth_year,birth_state,bats,throws,height:number,weight:number"
    done = command("estimate", *files, "--fields", fields, "--truth", "id", "--out", "out")
    assert done.returncode == 0, done.stderr
    assert covered(fdrbench.load("out").headline)


def test_a_last_resort_rule_on_one_rare_name():
    files = fdrbench.simulate("names", size_a=4000, size_b=5000, overlap=0.3, power=3, errors=0.08)
    row = fdrbench.estimate(files.a, files.b, "given_name:name,surname:name", stepwise, truth="id").curve.iloc[0]
    assert row["true_fdr"] * row["links"] > 100
    assert row["fdr"] == pytest.approx(row["true_fdr"], rel=0.15) and covered(row)


def test_the_mexican_preset():
    files = fdrbench.simulate("mexico", size_a=40_000, size_b=12_000)
    options = {"linker_options": {"preset": "mexico"}, "thresholds": [2.79, 7.9], "repeats": 2}
    curve = fdrbench.estimate(files.a, files.b, files.fields, truth="id", **options).curve
    assert curve.apply(covered, axis=1).all()


def test_siblings_with_rare_surnames_are_not_taken_for_certain_matches(monkeypatch):
    files = fdrbench.simulate("mexico", size_a=40_000, size_b=12_000)

    def error():
        row = fdrbench.estimate(files.a, files.b, files.fields, truth="id", repeats=1).headline
        return abs(row["fdr"] / row["true_fdr"] - 1)

    with_floor = error()
    monkeypatch.setattr("fdrbench.estimator.real_decoys.RELATIVES", 0)
    assert with_floor < error()


def test_an_identifier_is_not_taken_for_chance():
    files = fdrbench.simulate("weak", size_a=2000, size_b=2500)
    a, b = (file.assign(number=file["id"] * 7919) for file in (files.a, files.b))
    row = fdrbench.estimate(a, b, "number,sex,birth_year", "exact", linker_options={"rules": "number"}).headline
    assert row["fdr"] < 0.01 and row["fdr_low"] == 0


def test_records_of_placeholders_count_once_each():
    files = fdrbench.simulate("names", size_a=2000, size_b=2500)
    a, b, blank = files.a.copy(), files.b.copy(), {"given_name": "UNKNOWN", "surname": "UNKNOWN", "birth_year": 1900}
    for file in (a, b):
        file.loc[::40, list(blank)] = list(blank.values())
    row = fdrbench.estimate(a, b, "given_name:name,surname:name,birth_year,sex", truth="id").headline
    assert row["fdr"] == pytest.approx(row["true_fdr"], abs=0.01) and covered(row)


def test_several_rows_a_person_are_named_as_the_cause_of_a_wide_interval():
    files = fdrbench.simulate("weak", size_a=1500, size_b=2000, power=3)
    b = files.b.loc[files.b.index.repeat(1 + files.b.index % 5)].reset_index(drop=True)
    result = fdrbench.estimate(files.a, b, files.fields, truth="id", one_to_one=False)
    assert result.headline["fdr"] == pytest.approx(result.headline["true_fdr"], abs=0.05) and covered(result.headline)
    assert "duplicates" in " ".join(result.verdict.reasons)


def test_synthetic_decoys_speak_for_a_linker_that_sees_what_the_model_cannot(people):
    def mirrored(file):
        """A few records stay as they are, or the reader would refuse fields whose values never meet."""
        names = file[["given_name", "surname"]]
        return file.assign(**names.mask(file["birth_year"] % 20 > 0, names.apply(lambda name: name.str[::-1])))

    def decoding(a, b):
        return exact_join(*(file.map(str).map(str.lower) for file in (a, mirrored(b))))

    row = fdrbench.estimate(people.a, mirrored(people.b), people.fields, decoding, truth="id").headline
    assert row["fdr_reference"] > 0.8 and row["fdr"] < 0.3
    assert covered(row) and row["verdict"] == "doubtful"


@pytest.fixture(scope="module")
def community():
    """A fifth of the people share a few surnames and streets, and often lack a birthday, so they are linked worse."""
    rng, size = np.random.default_rng(0), 12_000
    minority = rng.random(size) < 0.2
    born = np.datetime64("1925-01-01") + rng.integers(30 * 365, size=size).astype("m8[D]")
    people = pd.DataFrame(
        {
            "id": np.arange(size),
            "group": np.where(minority, "minority", "majority"),
            "given": rng.integers(60, size=size),
            "surname": np.where(minority, -rng.integers(1, 7, size), rng.integers(3000, size=size)),
            "born": np.where(minority & (rng.random(size) < 0.3), born.astype("M8[Y]").astype("M8[D]"), born),
            "street": np.where(minority, -rng.integers(1, 100, size), rng.integers(4000, size=size)),
            "income": rng.lognormal(3, 1, size).round(2),
        }
    )
    a, b = people[:4000].copy(), people[2000:].drop(columns="group").reset_index(drop=True)
    for name in ("given", "surname", "street"):
        a[name] = a[name].mask(rng.random(4000) < 0.12, a.groupby("group")[name].transform(rng.permutation))
    result = fdrbench.estimate(a, b, "given,surname,born:date,street", thresholds=[0.1])
    return fdrbench.analyse(result, a, b)


def test_a_disparity_is_shown_at_its_true_size(community):
    table = community.table()
    true = (table["id_a"] != table["id_b"]).groupby(table["group"]).mean()
    groups = community.fdr_by("group").set_index("group").assign(true_fdr=true)
    assert true["minority"] > 3 * true["majority"]
    assert groups.loc["minority", "fdr"] == pytest.approx(true["minority"], rel=0.2)
    assert groups.apply(covered, axis=1).all()


def test_groups_of_either_file_may_be_banded_and_crossed(community):
    incomes = community.fdr_by("income_b")
    assert incomes["records"].tolist() == pytest.approx([2000] * 5, abs=5)
    assert incomes["group"][0].startswith(f"{community.records.b['income'].min()} to ")
    crossed = community.fdr_by(["group", "born_b"], bands=2)
    assert list(crossed)[:2] == ["group", "born_b"] and len(crossed) == 4
    assert crossed["links"] @ crossed["fdr"] == pytest.approx(community.row["links"] * community.row["fdr"])
    assert len(community.fdr_by("given", bands=0)) == 60
    with pytest.raises(fdrbench.InputError, match="groups; merge values"):
        community.fdr_by("income", bands=0)


def test_one_group_of_everyone_is_the_curves_own_row(community):
    whole = community.fdr_by("income", bands=1).iloc[0]
    assert [whole[name] for name in ("fdr", "fdr_low", "fdr_high")] == pytest.approx(
        [community.row[name] for name in ("fdr", "fdr_low", "fdr_high")]
    )


@pytest.fixture
def whole_and_screened(people, monkeypatch):
    def by_year(a, b):
        pairs = exact_join(a[["birth_year"]], b[["birth_year"]])
        return pairs.assign(probability=(a.to_numpy()[pairs["a_row"]] == b.to_numpy()[pairs["b_row"]]).mean(axis=1))

    whole = fdrbench.estimate(people.a, people.b, people.fields, by_year, repeats=2).curve
    monkeypatch.setattr("fdrbench.estimator.screening.MANY_LINKS", 0)
    return whole, fdrbench.estimate(people.a, people.b, people.fields, by_year, repeats=2).curve


def test_screening_out_hopeless_links_moves_the_estimate_by_little_of_its_interval(whole_and_screened):
    whole, screened = whole_and_screened
    assert ((screened["fdr"] - whole["fdr"]).abs() < (whole["fdr_high"] - whole["fdr_low"]) / 5).all()


@pytest.mark.xfail(strict=True, reason="Screened links take no part in the model's fit, which moves it by 2.1%")
def test_screening_out_hopeless_links_leaves_the_estimate(whole_and_screened):
    whole, screened = whole_and_screened
    assert screened["fdr"].tolist() == pytest.approx(whole["fdr"].tolist(), rel=0.02)
