import sys

import pandas as pd
import pytest
from plugins.compare import assert_same_pairs

import fdrbench
from fdrbench.harness.conformance import check_linker
from fdrbench.plugins.exchange import read_pairs

JOIN = """
import csv, os, sys
a, b = ([*csv.reader(open(path, encoding="utf-8", newline=""))][1:] for path in sys.argv[1:3])
assert os.stat(os.path.dirname(sys.argv[1])).st_mode & 0o777 == 0o700
pairs = [(x[0], y[0]) for x in a for y in b if x[1:] == y[1:] and all(x)]
csv.writer(open(sys.argv[3], "w")).writerows([("a_row", "b_row"), *pairs])
"""


def python(code, *arguments):
    return {"command": [sys.executable, "-c", code, *arguments]}


def test_it_conforms():
    check_linker("command", python(JOIN))


def test_it_returns_the_programs_pairs_whatever_the_text(hostile, temporary):
    links = fdrbench.link(*hostile, "command", linker_options=python(JOIN, "{a}", "{b}", "{pairs}"))
    assert_same_pairs(links, fdrbench.link(*hostile, "exact"))
    assert not list(temporary.iterdir())


def test_the_program_reads_plain_dates_and_whole_numbers(tmp_path):
    frame = pd.DataFrame({"born": ["1980-01-31", None, "1975-05-06"], "year": [1980, 1990, None]})
    options = {"command": ["cp", "{a}", tmp_path / "seen.csv"]}
    with pytest.raises(fdrbench.PluginError, match="wrote no file of pairs"):
        fdrbench.link(frame, frame, "born:date,year", "command", linker_options=options)
    assert (tmp_path / "seen.csv").read_text().split()[1:] == ["0,1980-01-31,1980", "1,,1990", "2,1975-05-06,"]


def test_no_shell_reads_the_command(small, tmp_path):
    options = {"command": f"true {{a}} $(touch {tmp_path}/ran) ; touch {tmp_path}/ran"}
    with pytest.raises(fdrbench.PluginError):
        fdrbench.link(small.a, small.b, small.fields, "command", linker_options=options)
    assert not (tmp_path / "ran").exists()


def test_a_failure_shows_and_leaves_no_records(small, temporary, capfd):
    options = python("import sys; sys.exit(open(sys.argv[1]).read())")
    with pytest.raises(fdrbench.PluginError, match="exit status 1; set verbose"):
        fdrbench.link(small.a, small.b, small.fields, "command", linker_options=options)
    assert capfd.readouterr() == ("", "")
    assert not list(temporary.iterdir())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('A_ROW,B_ROW,PROBABILITY\r\n3,4,"0,5"\r\n', {"a_row": [3], "b_row": [4], "probability": [0.5]}),
        ('"","a_row","b_row"\n"1",3e+00,4\n', {"a_row": [3], "b_row": [4], "weight": [1]}),
        ("b_row,note,a_row,weight\n4,x,3,-2\n", {"a_row": [3], "b_row": [4], "weight": [-2]}),
        ("a_row,b_row,probability\n", {"a_row": [], "b_row": [], "probability": []}),
    ],
)
def test_pairs_as_programs_write_them(tmp_path, text, expected):
    (tmp_path / "pairs.csv").write_text(text)
    assert read_pairs(tmp_path / "pairs.csv").to_dict("list") == expected


@pytest.mark.parametrize("text", ["", "a_row,b_row,prob\n1,2,0.1\n", "left,right\n1,2\n"])
def test_unclear_pairs_are_refused(tmp_path, text):
    (tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(fdrbench.InputError):
        read_pairs(tmp_path / "pairs.csv")


def test_long_codes_with_gaps_are_written_whole(tmp_path):
    frame = pd.DataFrame({"code": [195622781570, None]})
    with pytest.raises(fdrbench.PluginError):
        fdrbench.link(frame, frame, "code", "command", linker_options={"command": ["cp", "{a}", tmp_path / "seen.csv"]})
    fdrbench.export_runs(frame, frame, "code", tmp_path / "runs", tmp_path / "key", repeats=1)
    assert all("195622781570" in (tmp_path / name).read_text() for name in ("seen.csv", "runs/run-01-a.csv"))
