"""Mistyped values never stop a run, and no record vanishes."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

import fdrbench
from fdrbench import InputError, Reading
from fdrbench.inputs.load import load_files
from fdrbench.inputs.read import read_table
from fdrbench.matching.comparer import Comparer
from fdrbench.matching.levels import LEVEL_NAMES

DAYS = pd.date_range("1950-01-01", periods=200, freq="17D")


def loaded(values, field, other=None, **options):
    a = pd.DataFrame({"x": values})
    return load_files(a, a if other is None else pd.DataFrame({"x": other}), field, reading=Reading(**options))[0]


def counts(files):
    return files.describe()["a"]["fields"]["x"]


def workbook(path, cells):
    book = openpyxl.Workbook()
    for cell in ["x", *cells]:
        book.active.append([cell, "k"])
    book.save(path)
    return path


@pytest.mark.parametrize("field", ["x", "x:date"])
@pytest.mark.parametrize("mistyped", ["1861-88-12", "12/88/1861", "18618812"])
def test_an_impossible_date_is_one_slip_from_the_right_one(field, mistyped):
    files = loaded([mistyped, *DAYS.strftime("%d/%m/%Y")], field, ["1861-08-12", *DAYS.strftime("%Y-%m-%d")])
    pairs = Comparer(files.a[:1], [fdrbench.Field("x", "date")]).compare(files.b[:1])
    assert LEVEL_NAMES["date"][pairs.levels[0, 0]] == "one slip"
    assert (counts(files)["partial"], counts(files)["missing"]) == (1, 0)


def test_a_fifth_of_the_dates_may_be_partial_or_unreadable():
    files = loaded([*DAYS.strftime("%Y-%m-%d"), *["1984", "1984-01"] * 25, *["soon"] * 50], "x:date")
    assert (counts(files)["partial"], counts(files)["unreadable"]) == (50, 50)


def test_slips_among_numbers_are_missing_and_counted():
    files = loaded([*map(str, range(1800, 2000)), "184-", "?", "UN", "1,234"], "x:number")
    assert files.a["x"].dropna().tolist() == list(range(1800, 2000))
    assert "not numbers count as missing (4)" in " ".join(
        fdrbench.profile(*[files.given[0].records] * 2, "x:number").notes()
    )


@pytest.mark.parametrize(
    "values",
    [
        [*map(str, range(200)), "1,234"],
        ["1,234", "2,345"],
        ["01/02/1980", "02/01/1980"],
        [*DAYS.strftime("%Y-%m-%d"), "?"],
    ],
    ids=["house numbers", "all unclear", "either way round", "dates"],
)
def test_a_field_with_no_kind_is_not_refused_for_what_it_holds(values):
    assert loaded(values, "x").a["x"].nunique() >= len(values) - ("?" in values)


def test_a_few_rounded_codes_do_not_become_equal():
    files = loaded([*map(str, range(10**17, 10**17 + 200)), "1.23457E+17", "1.23457E+17"], "x:identifier")
    assert counts(files)["unreadable"] == files.a["x"].isna().sum() == 2


@pytest.mark.parametrize(
    ("ending", "shown"), [("dta", "%tdDD/NN/CCYY"), ("dta", "%d"), ("xpt", "WORDDATE18."), ("xpt", "DDMMYYS10.")]
)
def test_dates_in_any_display_format(tmp_path, ending, shown):
    days = pd.DataFrame({"x": (DAYS - pd.Timestamp("1960-01-01")).days.astype(float)})
    (pyreadstat.write_dta if ending == "dta" else pyreadstat.write_xport)(
        days, tmp_path / f"a.{ending}", variable_format={"x": shown}
    )
    files, _ = load_files(tmp_path / f"a.{ending}", pd.DataFrame({"x": DAYS}), "x:date")
    assert files.a["x"].tolist() == list(DAYS)


def test_day_numbers_are_never_taken_for_excels():
    days = (DAYS - pd.Timestamp("1960-01-01")).days + 9000
    with pytest.raises(InputError, match="name the program that made them"):
        loaded(days, "x:date")
    assert loaded(days, "x:date", date_format="stata").a["x"].tolist() == list(DAYS + pd.Timedelta(days=9000))


def test_the_encoding_reaches_transport_files_and_true_pairs(tmp_path):
    frame = pd.DataFrame({"x": ["PeXa", "Li"]})
    pyreadstat.write_xport(frame, tmp_path / "a.xpt")
    (tmp_path / "a.xpt").write_bytes((tmp_path / "a.xpt").read_bytes().replace(b"PeXa", "Peña".encode("cp1252")))
    (tmp_path / "truth.csv").write_text("a_row,b_row\n1,1\n", encoding="utf-16")
    reading = Reading(encoding="cp1252=utf-8=utf-16")
    files, truth = load_files(tmp_path / "a.xpt", frame, "x:name", tmp_path / "truth.csv", reading)
    assert (files.a["x"][0], len(truth)) == ("Peña", 1)
    assert len(load_files(frame, frame, "x", tmp_path / "truth.csv", Reading(encoding="utf-16"))[1]) == 1


@pytest.mark.parametrize("dittos", [[9], [9, 200], [9, 10, 299]])
@pytest.mark.parametrize("line", ['{}\tSmith\t"', '{}\t"\t"', '{}\t"\tx'])
def test_ditto_marks_swallow_no_record(tmp_path, dittos, line):
    lines = [(line if row in dittos else "{}\tJones\tx").format(row) for row in range(300)]
    (tmp_path / "a.tsv").write_text("\n".join(["id\tname\tnote", *lines]))
    assert read_table(tmp_path / "a.tsv", "File A")["id"].tolist() == list(map(str, range(300)))


def test_two_stray_quotes_that_would_swallow_records_are_refused(tmp_path):
    (tmp_path / "a.csv").write_text('id,note\n1,"Bud\n2,x\n3,5ft 11"\n4,x\n')
    with pytest.raises(InputError, match=r"stray quote.* on line 2"):
        read_table(tmp_path / "a.csv", "File A")


def test_records_that_look_like_units_or_totals_are_kept(tmp_path):
    (tmp_path / "a.csv").write_text("sex,marital,born\nM,M,-\nF,S,1950\nM,S,1960\nTotal,1970,\n")
    assert read_table(tmp_path / "a.csv", "File A")["sex"].tolist() == ["M", "F", "M", "Total"]


def test_records_above_the_header_are_refused(tmp_path):
    (tmp_path / "a.csv").write_text("Abel,1950\nname,born\nZorn,1960\n")
    with pytest.raises(InputError, match="records above its column names"):
        load_files(tmp_path / "a.csv", tmp_path / "a.csv", "name,born")


def test_the_result_says_what_was_skipped(people, command, tmp_path):
    lines = people.b[["surname", "birth_year"]].to_csv(index=False).splitlines()
    rows = ["Births", lines[0], ",years", *lines[1:], lines[0], f"Total,{len(people.b)}", "Source: register,"]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    done = command("estimate", "a.csv", "a.csv", "--fields", "surname,birth_year", "--repeats", 1, "--out", "out")
    assert "Rows of File A of units were skipped (1)." in done.stdout
    assert fdrbench.load("out").summary["inputs"]["b"]["skipped"] == {
        "titles": 1,
        "headers": 1,
        "units": 1,
        "totals": 2,
    }


@pytest.mark.parametrize("decimal", [None, ","])
def test_text_and_numbers_in_one_column_of_a_sheet(tmp_path, decimal):
    path = workbook(tmp_path / "a.xlsx", ["3.868,2", "1.284", 857, 2.125])
    files, _ = load_files(path, path, "x:number", reading=Reading(decimal=decimal))
    np.testing.assert_array_equal(files.a["x"], [3868.2, 1284, 857, 2.125])


def test_dates_that_excel_half_converted_are_refused(tmp_path):
    cells = [datetime.date(day.year, day.day, day.month) if day.day <= 12 else f"{day:%d/%m/%Y}" for day in DAYS]
    with pytest.raises(InputError, match="Excel does that when it swaps day and month"):
        load_files(workbook(tmp_path / "a.xlsx", cells), pd.DataFrame({"x": DAYS}), "x:date")


def test_a_file_with_no_header_shows_no_value(tmp_path):
    (tmp_path / "a.csv").write_text("Secret,Leeds\nJones,York\n")
    with pytest.raises(InputError) as caught:
        load_files(tmp_path / "a.csv", tmp_path / "a.csv", "surname,town")
    assert "Secret" not in str(caught.value)


@pytest.mark.parametrize(
    "name", ["abt_buy", "artists", "baseball", "dblp_acm", "fake_1000", "historical", "transactions", "febrl4", "shiw"]
)
def test_every_real_file_runs_with_the_suggested_fields(data, name):
    paths = sorted(data.rglob(f"{name}*"))
    fields = fdrbench.profile(paths[0], paths[-1]).fields
    files, _ = load_files(paths[0], paths[-1], fields)
    assert len(fdrbench.link(files.a[:1500], files.b[:1500], fields)) > 0


@pytest.mark.parametrize("saved", [False, True])
def test_texts_that_differ_only_after_a_nul_stay_apart(saved, tmp_path):
    names = ["ann\0e", "ann\0a", "ann", "bob"]
    source = pd.DataFrame({"name": pd.Series(names * 3, dtype=object), "number": range(12)})
    if saved:
        source.to_csv(source := tmp_path / "a.csv", index=False)
    files, _ = load_files(source, source, "name:name,number")
    assert files.a["name"].tolist() == ["anne", "anna", "ann", "bob"] * 3
    assert files.given[0].records["name"].tolist() == names * 3
