import sys
import traceback

import pandas as pd
import pytest

import fdrbench
from fdrbench import InputError, PluginError
from fdrbench.plugins.needs import missing_packages
from fdrbench.plugins.registry import make_linker, make_synthesiser

OWN_CODE = """
def join(a, b, on="surname"):
    pairs = a.reset_index(names="a_row").dropna().merge(b.reset_index(names="b_row"), on=on)
    return pairs[["a_row", "b_row"]].assign(weight=7.5)

def resample(records, size, rng):
    return records.sample(size, random_state=rng)
"""


def test_own_functions_by_name_at_the_command_line(cli, tmp_path, small):
    (tmp_path / "mine.py").write_text(OWN_CODE)
    small.a.to_csv(tmp_path / "a.csv", index=False)
    small.b.to_csv(tmp_path / "b.csv", index=False)
    done = cli(
        *("estimate", "a.csv", "b.csv", "--fields", "given_name,sex", "--repeats", 2, "--out", "out"),
        *("--linker", "mine:join", "--linker-option", "on=given_name", "--synthesiser", "mine.py:resample"),
    )
    assert done.returncode == 0, done.stderr
    result = fdrbench.load(tmp_path / "out")
    assert set(result.links["weight"]) == {7.5}
    assert (
        small.a["given_name"].to_numpy()[result.links.a_row] == small.b["given_name"].to_numpy()[result.links.b_row]
    ).all()
    assert result.curve["fdr_model"].isna().all()
    assert result.curve["fdr_ratio"].notna().any()


@pytest.mark.parametrize(
    ("linker", "options", "message"),
    [
        ("splnk", {}, "Unknown linker 'splnk'; choose from .*splink"),
        ("absent_module:link", {}, "'absent_module' is not installed"),
        ("json:absent", {}, "'json' has no 'absent'"),
        ("absent.py:link", {}, "is not installed or in"),
        ("exact", {"rule": "sex"}, "Unknown option 'rule'"),
        ("exact", {"rules": "sex+shoe"}, "'shoe', which is not a linking field"),
        ("exact", {"rules": "sex,town", "scores": [1]}, "one score for each"),
        ("command", {}, "'command'"),
        ("command", {"command": "no-such-program {a}"}, "no program 'no-such-program'"),
        (lambda a, b: None, {"cut": 1}, r"cannot be called with \(a, b, cut\)"),
        (3, {}, "'int' is not a linker"),
        (fdrbench.Synthesiser, {}, "'Synthesiser' is not a linker"),
    ],
)
def test_bad_choices_are_refused_before_any_work(small, monkeypatch, linker, options, message):
    monkeypatch.setattr(sys, "path", list(sys.path))
    with pytest.raises(InputError, match=message):
        make_linker(linker, small.fields, options, 0)


def test_a_missing_package_is_answered_with_its_command(small):
    class Needy(fdrbench.Synthesiser):
        requires = ("numpy", "pandas>=99", "fdrbench-absent-package")

    assert missing_packages(["numpy>=1"]) is None
    with pytest.raises(PluginError, match=r'pip install "pandas>=99" "fdrbench-absent-package"$'):
        make_synthesiser(Needy, small.fields, {}, 0)


@pytest.mark.parametrize("role", ["linker", "synthesiser"])
def test_a_failure_quotes_no_field_value(role):
    frame = pd.DataFrame({"name": ["O'Hara", "Zoë\\x", "Ann"], "born": pd.to_datetime(["1980-01-31"] * 2 + [None])})
    frame["code"] = [48213.0, None, 77.0]

    def fail(records, *_):
        raise ValueError(f"row 12 is odd: {records.to_dict('records')} O'HARA")

    with pytest.raises(PluginError, match="row 12 is odd") as caught:
        fdrbench.estimate(frame, frame, "name,born:date,code", **{"linker": "exact", role: fail})
    shown = "".join(traceback.format_exception(caught.value, limit=0)).lower()
    assert not [value for value in ("hara", "zoë", "'ann'", "1980-01-31", "48213") if value in shown]


def test_a_clean_failure_keeps_its_traceback(small):
    with pytest.raises(PluginError) as caught:
        fdrbench.link(small.a, small.b, small.fields, lambda a, b: 1 / 0)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
