import json
import subprocess
import sys

import pandas as pd
import pytest

FIELDS = "given_name:name,surname:name,birth_year:number,sex,town"


@pytest.fixture
def files(people, tmp_path):
    people.a.to_csv(tmp_path / "a.csv", index=False)
    people.b.to_csv(tmp_path / "b.csv", index=False)
    return "a.csv", "b.csv"


def test_help_imports_nothing_heavy():
    code = "import sys, fdrbench.cli.app; print(*{'numpy', 'pandas', 'pydantic', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_estimate_prints_the_answer_and_saves_the_api_result(cli, files, result, people, tmp_path):
    done = cli("estimate", *files, "--fields", FIELDS, "--truth", "id", "--repeats", 4, "--max-fdr", 0.1, "--out", "o")
    assert done.returncode == 0, done.stderr
    assert f"there are {len(result.select(0.1)):,} links" in done.stdout
    assert pd.read_csv(tmp_path / "o/curve.csv")["fdr"].tolist() == pytest.approx(result.curve["fdr"].tolist())
    assert len(pd.read_csv(tmp_path / "o/selected.csv")) == len(result.select(0.1))
    assert json.loads((tmp_path / "o/summary.json").read_text())["format_version"] == 1
    surname = max(people.b["surname"].dropna(), key=len)
    assert not any(surname in path.read_text() for path in (tmp_path / "o").iterdir())


def test_simulate_then_link_and_rehearse(command, tmp_path):
    assert command("simulate", "--preset", "nltcs", "--size-a", 300, "--size-b", 400, "--out", "d").returncode == 0
    files = "d/a.csv", "d/b.csv", "--fields", "birth_date:date,sex,state"
    assert command("link", *files, "--out", "o").returncode == 0
    links, truth = (pd.read_csv(tmp_path / name) for name in ("o/links.csv", "d/truth.csv"))
    assert len(links.merge(truth)) > 0.7 * len(truth)
    assert "In 2 rehearsals" in command("rehearse", *files, "--rehearsals", 2).stdout


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["a.csv", "b.csv", "--fields", "surnme"], 2, "did you mean 'surname'"),
        (["a.csv", "empty.csv", "--fields", "sex"], 2, "empty"),
        (["a.csv", "blank.csv", "--fields", "sex,town"], 2, "missing in every record"),
        (["a.csv", "b.csv", "--fields", "sex", "--out", "."], 2, "choose a new or empty folder"),
        (["a.csv", "b.csv", "--fields", "sex", "--linker", "operator:truediv"], 3, "The linker 'operator:truediv'"),
    ],
)
def test_errors_name_the_cause_without_a_traceback(command, files, tmp_path, arguments, code, message):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "blank.csv").write_text("sex,town\n1,\n2,\n")
    done = command("estimate", *arguments)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (code, True, False), done.stderr
