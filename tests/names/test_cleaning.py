import pandas as pd
import pytest

import fdrbench
from fdrbench.names import clean

FILE = pd.DataFrame(
    {
        "given": ["Ma. Gpe.", "RN", "Eva", "Ana", "Luz"],
        "surname": ["Hdez.", "López", "Ruiz", "Díaz", "Vega"],
        "age": ["64", "0", "0", "999", "30.9"],
        "admitted": ["2014-03-21", "2014-04-21", "2014-05-21", "2014-06-21", "2013-12-31"],
        "code": ["007", "008", "009", "010", "011"],
    }
)


def test_names_are_cleaned_years_derived_and_no_record_is_dropped():
    before = FILE.copy()
    cleaned = clean(FILE, "given,surname", age="age", event="admitted")
    assert cleaned.records["given"].fillna("").tolist() == ["MARIA GUADALUPE", "", "EBA", "ANA", "LUS"]
    assert cleaned.records["birth_year"].tolist() == [1950, 2014, 2014, pd.NA, 1983]
    assert cleaned.records["unusable"].tolist() == [
        "",
        "without a name",
        "under one year old",
        "without a birth year",
        "",
    ]
    assert cleaned.unusable == {"without a name": 1, "under one year old": 1, "without a birth year": 1}
    pd.testing.assert_frame_equal(FILE, before)


def test_a_recorded_birth_year_is_kept_and_only_gaps_are_filled():
    file = FILE.assign(Born=[1951, 9999, None, 1900, 1980])
    cleaned = clean(file, "given,surname", birth_year="born", age="age", event="admitted")
    assert cleaned.records["Born"].tolist() == [1951, 2014, 2014, 1900, 1980]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"age": "age"}, "name both columns"),
        ({"age": "age", "event": "age"}, "does not hold years"),
        ({"age": "given", "event": "admitted"}, "cannot be read as numbers"),
        ({"birth_year": "born"}, "no column 'born'"),
    ],
)
def test_bad_columns_are_explained(options, message):
    with pytest.raises(fdrbench.InputError, match=message):
        clean(FILE, "given,surname", **options)


def test_the_command_keeps_the_other_columns(command, tmp_path):
    FILE.to_csv(tmp_path / "a.csv", index=False, sep=";")
    run = command("clean", "a.csv", "--names", "given,surname", "--age", "age", "--event", "admitted", "--out", "clean")
    assert "3 of 5 records are unusable" in run.stdout
    saved = pd.read_csv(tmp_path / "clean" / "records.csv", dtype=str)
    assert saved["code"].tolist() == FILE["code"].tolist()
    assert saved.loc[0, ["surname", "birth_year"]].tolist() == ["ERNANDES", "1950"]
