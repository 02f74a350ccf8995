"""Ctrl-C, a kill and a full disk during a save leave one whole set of results."""

import itertools
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

from fdrbench import InputError
from fdrbench.results.folder import SavedFolder, save_folder

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")

# Saves version 2 in a child for each step, and sends the child a signal just before that step touches the disk.
INTERRUPTER = """
import os, signal, sys
import pandas as pd
from fdrbench.results.folder import save_folder

# A shell's background jobs ignore Ctrl-C, and so do their children.
signal.signal(signal.SIGINT, signal.default_int_handler)
root, number, steps = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
for step in range(steps):
    if os.fork() == 0:
        countdown = iter(range(step, -1000, -1))
        def hook(event, arguments):
            if event in ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir") and root in str(arguments[0]):
                if next(countdown) == 0:
                    os.kill(os.getpid(), number)
        sys.addaudithook(hook)
        try:
            files = {"one.csv": "version\\n2\\n", "two.csv": "version\\n2\\n", "only2.txt": ""}
            save_folder(f"{root}/{step}", "estimate", {"version": 2}, files)
        finally:
            os._exit(0)
    os.wait()
"""


def save(folder, version):
    table = pd.DataFrame({"version": [version]})
    save_folder(
        folder, "estimate", {"version": version}, {"one.csv": table, "two.csv": table, f"only{version}.txt": ""}
    )


def whole_version(folder):
    saved = SavedFolder(folder)
    version = saved.summary["version"]
    assert [saved.table(name)["version"].item() for name in ("one.csv", "two.csv")] == [version, version]
    assert saved.file(f"only{version}.txt").exists()
    return version


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_signal_at_every_step_of_a_save(tmp_path, name):
    folders = [tmp_path / str(step) for step in range(40)]
    for folder in folders:
        save(folder, 1)
    arguments = map(str, (tmp_path, int(getattr(signal, name)), len(folders)))
    subprocess.run([sys.executable, "-c", INTERRUPTER, *arguments], check=True)
    versions = list(map(whole_version, folders))
    assert [version for version, _ in itertools.groupby(versions)] == [1, 2]
    assert names(folders[-1]) == ["one.csv", "only2.txt", "summary.json", "two.csv"], "the steps reach the end"
    for folder in folders:
        save(folder, 3)
        assert whole_version(folder) == 3
        assert names(folder) == ["one.csv", "only3.txt", "summary.json", "two.csv"]


@posix
def test_a_disk_that_fills_during_a_save(tmp_path, result):
    import resource

    result.save(tmp_path)
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    # Past this size the system fails a write midway, as a full disk does.
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before["links.csv"]) // 2, limits[1]))
    try:
        with pytest.raises(InputError, match=r"Cannot save.*Earlier results are whole"):
            result.save(tmp_path, max_fdr=0.5)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


@posix
def test_files_in_the_making_are_private_and_removed_on_ctrl_c(tmp_path):
    def interrupted(path: Path):
        path.write_text("half a record")
        assert path.parent.stat().st_mode & 0o777 == 0o700
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        save_folder(tmp_path, "estimate", {}, {"links.csv": interrupted})
    assert names(tmp_path) == []


def test_two_saves_at_once_do_not_mix(tmp_path):
    def overtaken(path):
        save(tmp_path, 2)
        path.write_text("version\n1\n")

    files = {"one.csv": "version\n1\n", "two.csv": overtaken, "only1.txt": ""}
    save_folder(tmp_path, "estimate", {"version": 1}, files)
    assert whole_version(tmp_path) == 1


def test_many_saves_at_once_all_succeed(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda version: save(tmp_path / "out", version), range(24)))
    version = whole_version(tmp_path / "out")
    assert names(tmp_path / "out") == ["one.csv", f"only{version}.txt", "summary.json", "two.csv"]
