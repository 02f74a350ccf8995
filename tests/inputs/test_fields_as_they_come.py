import pandas as pd
import pytest

import fdrbench
from fdrbench.inputs.load import load_files
from fdrbench.matching.comparer import Comparer
from fdrbench.matching.levels import LEVEL_NAMES

RAW = "NHS=number:identifier,FORENAME=given_name:name,surname:name,sex,DOB=day+month+year:date,HOME=postcode:postcode"


@pytest.fixture(scope="module")
def clean():
    files = fdrbench.simulate("registry", size_a=600, size_b=800, identifiers=0.7, missing=0)
    for file in (files.a, files.b):
        file["postcode"] = "LS" + (file["postcode"] - 10_000).astype(str).str.zfill(4).str[:4] + "A"
    return files.a, files.b


def test_raw_files_link_as_their_clean_copies_do(clean, command, tmp_path):
    a, b = clean
    raw_a = a.assign(
        NHS=a["number"].str.replace(r"(...)(...)", r"\1 \2 ", n=1, regex=True),
        FORENAME=a["given_name"].str.upper(),
        DOB=a["birth_date"].dt.strftime("%d/%m/%Y"),
        HOME=a["postcode"].str[:-3] + " " + a["postcode"].str[-3:],
    )[["NHS", "FORENAME", "surname", "sex", "DOB", "HOME"]]
    parts = {part: getattr(b["birth_date"].dt, part) for part in ("day", "month", "year")}
    raw_a.to_csv(tmp_path / "a.csv", index=False)
    b.assign(sex=b["sex"].map({1: "M", 2: "F"}), **parts).drop(columns="birth_date").to_csv(tmp_path / "b.csv")
    done = command("link", "a.csv", "b.csv", "--fields", RAW, "--recode", "sex:M=1,F=2", "--out", "out")
    assert done.returncode == 0, done.stderr
    fields = "number:identifier,given_name:name,surname:name,sex,birth_date:date,postcode:postcode"
    pd.testing.assert_frame_equal(pd.read_csv("out/links.csv"), fdrbench.link(a, b, fields))


@pytest.mark.parametrize(
    ("kind", "left", "right", "level"),
    [
        ("identifier", "943 476 5919", "943-476-5919", "equal"),
        ("identifier", "9434765919", "9434765991", "one edit"),
        ("identifier", "9434765919", "1111111111", "different"),
        ("postcode", "ls82za", "LS8 2ZA", "equal"),
        ("postcode", "LS8 2ZA", "LS8 9QQ", "same first half"),
        ("date", "1984", "1984-07-21", "equal as far as known"),
        ("date", "1984-07", "1984-07-21", "equal as far as known"),
        ("date", "1984-06", "1991-07-21", "different"),
        ("coordinates", "53.8000 -1.5500", "53.8005 -1.5500", "within 100 m"),
    ],
)
def test_levels(kind, left, right, level):
    a, b = (pd.DataFrame({"x": [value, left, right], "block": 1}) for value in (left, right))
    files, _ = load_files(a, b, f"x:{kind},block")
    pairs = Comparer(files.a[:1], files.fields).compare(files.b[:1])
    assert LEVEL_NAMES[kind][pairs.levels[0, 0]] == level


def test_a_recoding_may_swap_codes_in_one_file():
    a, b = pd.DataFrame({"sex": [1, 2, 2]}), pd.DataFrame({"sex": [2, 1, 1]})
    files, _ = load_files(a, b, "sex", reading=fdrbench.Reading(recode="sex_b:1=2,2=1"))
    assert files.a.equals(files.b) and b["sex"].tolist() == [2, 1, 1]


@pytest.mark.parametrize(
    ("recode", "message"),
    [("sex:M", "needs a column and codes"), ("age:1=2", "names no column"), ("sex:M=1", "holds none of the codes")],
)
def test_a_recoding_that_does_nothing_is_refused(clean, recode, message):
    with pytest.raises(fdrbench.InputError, match=message):
        load_files(*clean, "sex,surname", reading=fdrbench.Reading(recode=recode))
