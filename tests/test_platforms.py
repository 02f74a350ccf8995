"""Windows, by simulation, and machines with nowhere to write or with little memory."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from fdrbench_adapters.command import CommandOptions

import fdrbench
from fdrbench.cli.printing import quoted
from fdrbench.plugins import worker


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")


def test_a_command_keeps_its_backslashes_and_loses_its_quotes(windows):
    command = r""" "C:\Program Files\Stata\stata.exe" /e C:\O'Neil\new.do --in="{a}" """
    assert CommandOptions(command=command).command == [
        r"C:\Program Files\Stata\stata.exe",
        "/e",
        r"C:\O'Neil\new.do",
        "--in={a}",
    ]


def test_suggested_commands_have_double_quotes(windows):
    assert quoted(r"data\a.csv", "my b.csv", "sex,born:date") == r'data\a.csv "my b.csv" "sex,born:date"'


def test_a_file_that_is_open_in_excel_leaves_the_old_results_whole(result, tmp_path, monkeypatch):
    result.save(tmp_path)
    before, replace = {path.name: path.read_bytes() for path in tmp_path.iterdir()}, Path.replace

    def refusing(source, target):
        if tmp_path / "links.csv" in (source, target):
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    with pytest.raises(fdrbench.InputError, match="another process"):
        result.save(tmp_path, max_fdr=0.5)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_saved_files_take_the_rights_of_their_folder(result, tmp_path, monkeypatch):
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr("fdrbench.results.folder.sys", type("Windows", (), {"platform": "win32"}))
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: (modes.append(mode), mkdir(path, mode)))
    result.save(tmp_path / "out")
    assert set(modes) == {0o777}


def test_a_broken_pipe_is_a_crash(monkeypatch):
    def broken(message, pipe):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(worker, "_send", broken)
    with pytest.raises(fdrbench.PluginError, match="crashed"):
        worker.Worker(print, "The linker")


def test_output_in_a_code_page_that_lacks_a_letter(people, cli, tmp_path, monkeypatch):
    people.a.rename(columns={"surname": "příjmení"}).to_csv(tmp_path / "a.csv", index=False)
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = subprocess.run(
        [sys.executable, "-m", "fdrbench", "profile", "a.csv", "a.csv"], cwd=tmp_path, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr


def test_with_no_folder_for_compiled_code(tmp_path):
    script = """
import numba.core.caching, numpy as np
numba.core.caching._CacheLocator.ensure_cache_path = lambda self: open("/", "w")
from fdrbench.matching.assignment import assign
assert assign(np.arange(2), np.zeros(2, int), np.ones(2), 0).sum() == 1
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_too_many_pairs_under_a_cap_are_refused(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n" + "1,2\n2,1\n" * 3000)
    (tmp_path / "mine.py").write_text(
        "def link(a, b):\n    return a.reset_index(names='a_row').merge(b.reset_index(names='b_row')).assign(weight=1)"
    )
    command = 'ulimit -v 6000000; exec "$0" -m fdrbench estimate a.csv a.csv --fields x,y --linker mine:link'
    done = subprocess.run(
        ["sh", "-c", command, sys.executable], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.returncode == 2 and "18,000,000 pairs, past the limit" in done.stderr
