import json
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest

import fdrbench
from fdrbench.studies.comparison import compare
from fdrbench.studies.plan import plan
from fdrbench.studies.store import Store
from fdrbench.studies.study import read_study

COSTS = ["link_seconds", "seconds", "peak_mb"]
#: Runs on a subgroup stop at this gate for as long as the file `closed` exists.
GATED = """
import os
import time
from pathlib import Path

import rule


def link(a, b):
    if len(a) < 500 and Path("closed").exists():
        Path(f"waiting-{os.getppid()}-{os.getpid()}").touch()
        while Path("closed").exists():
            time.sleep(0.05)
    return rule.link(a, b)
"""


def assert_same(first, second):
    pd.testing.assert_frame_equal(first.runs.drop(columns=COSTS), second.runs.drop(columns=COSTS))
    for name in ("curves", "repeats", "differences"):
        pd.testing.assert_frame_equal(getattr(first, name), getattr(second, name), check_exact=True)


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture
def gated(write_study, tmp_path):
    """A study whose subgroups wait at a gate, and a function that gives the parent and the process waiting there."""
    (tmp_path / "gated.py").write_text(GATED)
    (tmp_path / "closed").touch()

    def waiting():
        return map(int, wait_for(lambda: next(tmp_path.glob("waiting-*"), None)).name.split("-")[1:])

    return write_study('linkers = "gated:link"', 'subgroups = "sex"'), waiting


def test_others_code_is_run_again_unless_the_user_resumes(write_study, tmp_path):
    path = write_study('linkers = "rule:link"')
    first = compare(path)
    assert compare(path, resume=True).summary["reused"] == 1
    (tmp_path / "columns.py").write_text('COLUMNS = ["surname", "given_name"]')
    again = compare(path)
    assert again.summary["reused"] == 0 and again.runs["links"][0] > first.runs["links"][0]


def test_a_fresh_start_forgets_what_it_could_have_resumed(write_study, result, tmp_path):
    run = plan(read_study(write_study('linkers = "rule:link"')))[0]
    Store(tmp_path / "runs", resume=False).put(run, result)
    Store(tmp_path / "runs", resume=False)
    assert Store(tmp_path / "runs", resume=True).get(run) is None


def test_a_changed_input_is_never_served_stale(write_study, result, tmp_path, monkeypatch):
    path = write_study('linkers = "fs"')
    Store(tmp_path / "runs", resume=False).put(plan(read_study(path))[0], result)

    def is_stored():
        return Store(tmp_path / "runs", resume=False).get(plan(read_study(path))[0]) is not None

    edits = {
        "a.csv": (",19", ",18"),
        "b.csv": ("\n1", "\n9991"),  # Only the labels change.
        "study.toml": ("repeats = 3", "repeats = 4"),
    }
    for name, (old, new) in edits.items():
        text = (tmp_path / name).read_text()
        (tmp_path / name).write_text(text.replace(old, new, 3))
        assert not is_stored(), name
        (tmp_path / name).write_text(text)
        assert is_stored(), name
    monkeypatch.setattr("fdrbench.studies.store._installation", lambda: "upgraded")
    assert not is_stored()


def test_closures_that_differ_only_in_a_value_are_told_apart(people, result, tmp_path):
    def run(score):
        data = {"a": people.a, "b": people.b, "fields": people.fields}
        return plan(read_study({"data": data, "linkers": [lambda a, b: score]}))[0]

    store = Store(tmp_path, resume=True)
    store.put(run(1), result)
    assert store.get(run(1)) is not None and store.get(run(2)) is None


def test_failed_runs_are_recorded_while_the_rest_go_on(write_study, cli, tmp_path):
    write_study('linkers = ["rule:crash", "rule:fail", "rule:link", "rule:nothing"]')
    done = cli("compare", "study.toml", "--out", "out", "--workers", 2)
    assert done.returncode == 3 and "no licence" in done.stderr
    runs = fdrbench.load(tmp_path / "out").runs.set_index("linker")
    assert list(runs["verdict"].drop("rule:link")) == ["failed", "failed", "undefined"]
    assert list(runs["fdr"].notna()) == [False, False, True, False]
    assert "crashed" in runs.loc["rule:crash", "error"]
    assert "no licence" in (tmp_path / "out" / "report.html").read_text()


def test_a_study_where_everything_fails_still_saves(write_study, tmp_path):
    comparison = compare(write_study('linkers = "rule:hang"\ntime_limit = 0.5'))
    assert "time limit" in comparison.failures["people / rule:hang"]
    assert fdrbench.load(comparison.save(tmp_path / "out")).figures() == {}


def test_workers_share_out_the_cores(people):
    def threads(a, b):
        import duckdb
        import numba
        import threadpoolctl

        counts = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()] + [numba.config.NUMBA_NUM_THREADS]
        raise fdrbench.PluginError(max(*counts, *duckdb.sql("select current_setting('threads')").fetchall()[0]))

    pytest.importorskip("duckdb")
    study = {"data": {"a": people.a, "b": people.b, "fields": "sex"}, "linkers": [threads], "store": False}
    assert list(compare(study, workers=psutil.cpu_count()).failures.values()) == ["1"]


def test_a_killed_study_resumes_with_the_same_result(gated, tmp_path):
    path, waiting = gated
    with subprocess.Popen([sys.executable, "-m", "fdrbench", "compare", path]) as study:
        worker = psutil.Process(list(waiting())[1])
        wait_for(lambda: list(tmp_path.glob(".fdrbench-runs/*/*/summary.json")))
        study.kill()
    wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    (tmp_path / "closed").unlink()
    resumed = compare(path, resume=True)
    assert resumed.summary["reused"] == 1
    assert_same(resumed, compare(read_study(path).model_copy(update={"store": False}), workers=2))


def test_dask_gives_the_local_result_though_a_worker_is_killed(gated, tmp_path):
    pytest.importorskip("distributed")
    path, waiting = gated

    def start(*arguments):
        started.append(subprocess.Popen([sys.executable, "-m", *map(str, arguments)], cwd=tmp_path))
        return started[-1]

    started, file = [], tmp_path / "scheduler.json"
    shared = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file
    try:
        start("dask", "scheduler", "--port", 0, *shared)
        address = json.loads(wait_for(lambda: file.exists() and file.read_text()))["address"]
        workers = [start("dask", "worker", "--nthreads", 1, "--no-nanny", *shared) for _ in range(2)]
        study = start("fdrbench", "compare", path, "--scheduler", address, "--out", "out")
        parent, _ = waiting()
        (victim,) = (worker for worker in workers if worker.pid == parent)
        victim.kill()
        (tmp_path / "closed").unlink()
        assert study.wait(180) == 0
    finally:
        for process in started:
            process.kill()
            process.wait()
    local = compare(read_study(path).model_copy(update={"store": False}))
    assert_same(fdrbench.load(tmp_path / "out"), fdrbench.load(local.save(tmp_path / "local")))


def test_a_store_that_cannot_be_written_only_warns(write_study, result, tmp_path):
    with pytest.warns(UserWarning, match="cannot be stored"):
        Store(tmp_path / "a.csv" / "runs", resume=False).put(plan(read_study(write_study()))[0], result)
