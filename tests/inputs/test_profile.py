"""The checks before linking, suggested fields, labels and record ids."""

import json
import shlex

import pandas as pd
import pytest

import fdrbench
from fdrbench import InputError, Reading
from fdrbench.inputs.load import load_files
from fdrbench.inputs.profile import profile


def frames(a, b, **both):
    return pd.DataFrame({"x": a, **both}), pd.DataFrame({"x": b, **both})


def test_a_profile_worked_by_hand():
    found = profile(*frames(["p", "p", "q", "r", None], ["p", "s"]), "x")
    a, b = found.table.to_dict("records")
    assert (a["missing"], a["distinct"], a["bits"], a["shared"]) == (pytest.approx(0.2), 3, 1.5, 0.5)
    assert (b["missing"], b["distinct"], b["bits"], b["shared"]) == (0, 2, 1, 0.5)
    assert found.inputs["a"]["unique"] == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (["M", "F"], [1, 2]),
        (["M", "F"] * 3, ["male", "female"] * 3),
        (["M", "F"] * 50 + ["U"], ["H", "W"] * 50 + ["U"]),
        ([f"{1000 + i}GL" for i in range(60)] * 5, [f"{1000 + i} GL" for i in range(60)] * 5),
        ([0, 1] * 50, [1, 2] * 50),
        (list(range(20, 80)) * 3, list(range(1940, 2000)) * 3),
    ],
)
def test_values_that_do_not_meet_stop_the_run(a, b):
    with pytest.raises(InputError, match=r"field 'x' (never meet|meet in only).*recode"):
        fdrbench.link(*frames(a, b), "x")


@pytest.mark.parametrize(
    ("a", "b", "field"),
    [
        (["M"], ["F"], "x"),
        ([1950, 1960, 1970, 1980], [1951, 1961, 1971, 1981], "x"),
        ([f"a{i}" for i in range(500)], [f"b{i}" for i in range(500)], "x"),
        (["Abel", "Baker"] * 50, ["Young", "Zorn"] * 50, "x:name"),
        ([f"Abel{i}" for i in range(60)] * 5, [f"Zorn{i}" for i in range(60)] * 5, "x"),
        (["North"] * 100, ["North", "Centre", "South"] * 50, "x"),
    ],
)
def test_values_that_may_differ_by_chance_or_by_design_do_not(a, b, field):
    assert len(fdrbench.link(*frames(a, b), field).columns) == 3


def test_every_problem_is_reported_at_once():
    a, b = frames(["M", "F"], [1, 2], id=[1, 2], empty=[None, ""])
    with pytest.raises(InputError) as caught:
        load_files(a, b, "x,ID,empty,absent,x=id", "id", Reading(missing="sx:9"))
    for problem in ("also a linking field", "missing in every", "no column 'absent'", "two fields", "names no column"):
        assert problem in str(caught.value)


def test_ids_repeated_in_both_files_are_ambiguous_until_named_as_missing():
    a, b = frames([1, 2, 3], [1, 2, 3], id=[0, 0, 99])
    with pytest.raises(InputError, match="repeated in both files"):
        load_files(a, b, "x", "id")
    _, truth = load_files(a, b, "x", "id", Reading(missing="id:0,99"))
    assert (truth.a_row.tolist(), truth.a_labelled.tolist()) == ([2], [False, False, True])
    _, truth = load_files(a, b.tail(2), "x", "id")
    assert list(zip(truth.a_row, truth.b_row, strict=True)) == [(0, 0), (1, 0), (2, 1)]


def test_true_pairs_by_row_or_by_id(tmp_path):
    a, b = frames([1, 2, 3], [1, 2, 3], key=["007", "008", "009"])
    (tmp_path / "rows.csv").write_text("a_row,b_row\n0,2\n1,0\n0,2\n")
    (tmp_path / "ids.csv").write_text("a_id;b_id\n007;009\n008;007\n")
    for name in ("rows.csv", "ids.csv"):
        _, truth = load_files(a, b, "x", str(tmp_path / name), Reading(ids="key"))
        assert (truth.a_row.tolist(), truth.b_row.tolist()) == ([0, 1], [2, 0])
    with pytest.raises(InputError, match="--ids"):
        load_files(a, b, "x", tmp_path / "ids.csv")
    with pytest.raises(InputError, match="no single record of File B"):
        load_files(a, b.head(2), "x", tmp_path / "ids.csv", Reading(ids="key"))
    with pytest.raises(InputError, match="row positions in File B, from 0 to 1"):
        load_files(a, b.head(2), "x", tmp_path / "rows.csv")


def test_columns_may_have_other_names_in_b(people):
    renamed = people.b.rename(columns={"surname": "apellido", "id": "folio"})
    fields = [str(field).replace("surname", "surname=apellido") for field in people.fields]
    files, truth = load_files(people.a, renamed, fields, "id=folio", Reading(ids="id=folio"))
    expected, _ = load_files(people.a, people.b, people.fields)
    assert files.fields == expected.fields
    pd.testing.assert_frame_equal(files.b, expected.b)
    assert len(truth) == len(people.truth)


def test_a_column_may_have_an_equals_sign_in_its_name():
    a = pd.DataFrame({"sex (1=male)": [1, 2]})
    assert list(load_files(a, a, "sex (1=male)")[0].b) == ["sex (1=male)"]


def test_links_carry_ids_that_the_linker_never_sees(people):
    a, seen = people.a.assign(key=[f"{i:05}" for i in range(len(people.a))]), []

    def linker(a, b):
        seen.append(a)
        return pd.DataFrame({"a_row": [7], "b_row": [3], "probability": [1.0]})

    links = fdrbench.link(a, people.b, people.fields, linker, reading=Reading(ids="key=id"))
    assert links[["a_id", "b_id"]].to_numpy().tolist() == [["00007", people.b["id"][3]]]
    fdrbench.link(a, people.b, people.fields, linker)
    pd.testing.assert_frame_equal(*seen)


def test_the_summary_holds_the_profile_and_no_value(people, result):
    text = json.dumps(result.summary["inputs"])
    assert result.summary["inputs"]["b"]["fields"]["sex"]["distinct"] == 2
    assert not [name for name in people.a["surname"].dropna() if f'"{name}"' in text]


def test_suggestions_for_febrl(data):
    found = profile(data / "febrl4a.csv", data / "febrl4b.csv")
    kinds = {"given_name:name", "surname:name", "postcode:postcode", "date_of_birth:date", "soc_sec_id:identifier"}
    assert kinds | {"state"} < set(map(str, found.fields))
    assert set(found.left_out) == {"rec_id"}


def test_without_fields_the_command_to_paste_works(command, tmp_path, people):
    for name, table in (("my a.csv", people.a), ("b.csv", people.b)):
        table.rename(columns={"town": "town's $name"}).to_csv(tmp_path / name, sep=";")
    refused = command("link", "my a.csv", "b.csv", "--ids", "id", "--out", "links")
    assert refused.returncode == 2
    program, *arguments = shlex.split(refused.stderr.splitlines()[-1])
    assert (program, arguments[-1]) == ("fdrbench", "given_name:name,surname:name,birth_year:number,sex,town's $name")
    assert command(*arguments).returncode == 0
    assert (tmp_path / "links/links.csv").read_text().startswith('"a_row","b_row","a_id","b_id"')


def test_the_profile_command(command, tmp_path, people):
    people.a.to_csv(tmp_path / "a.csv", index=False)
    done = command("profile", "a.csv", "a.csv", "--missing", "sex:1")
    assert "power (bits)" in done.stdout
    assert "'id' looks like an id" in done.stdout
    assert "'sex' has one value" in done.stdout
    assert "fdrbench estimate a.csv a.csv --missing sex:1 --fields given_name:name," in done.stdout


def test_one_huge_block_is_refused_with_the_remedy():
    a = pd.DataFrame({"town": ["Leeds"] * 50_000, "number": range(50_000)})
    with pytest.raises(InputError, match="2,500,000,000 pairs, past the limit"):
        fdrbench.link(a, a, "town,number", linker_options={"blocking": "town"})
