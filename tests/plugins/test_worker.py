import os
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from pandas.testing import assert_frame_equal

import fdrbench
from fdrbench import PluginError
from fdrbench.harness.decoys import DecoySource
from fdrbench.harness.settings import Settings


def has_ended(pid):
    try:
        for _ in range(200):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.05)
    except psutil.NoSuchProcess:
        return True
    return False


def test_a_time_limit_and_workers_do_not_change_the_result(small):
    plain, limited = (
        fdrbench.estimate(small.a, small.b, small.fields, "exact", "marginal", repeats=2, **settings)
        for settings in ({}, {"time_limit": 120, "workers": 2})
    )
    assert_frame_equal(plain.curve, limited.curve)
    assert_frame_equal(plain.repeats, limited.repeats)


def test_the_limit_stops_a_program_from_any_thread_and_leaves_no_records(small, temporary, tmp_path):
    options = {"command": ["sh", "-c", 'echo $$ > "$0"; exec sleep 600', tmp_path / "pid"]}
    with ThreadPoolExecutor() as pool, pytest.raises(PluginError, match="'command' ran past the time limit of 3 s"):
        pool.submit(
            fdrbench.link, small.a, small.b, small.fields, "command", linker_options=options, time_limit=3
        ).result()
    assert has_ended(int((tmp_path / "pid").read_text()))
    assert not list(temporary.iterdir())


def test_the_limit_stops_a_synthesiser(small):
    source = DecoySource(small, Settings(synthesiser=lambda records, size, rng: time.sleep(600), time_limit=0.2))
    with pytest.raises(PluginError, match=r"synthesiser .* time limit"):
        source.draw(0)


def test_a_fitted_synthesiser_can_be_sent_to_another_process(small):
    source = DecoySource(small, Settings(synthesiser="marginal", time_limit=120))
    drawn = source.draw(0)
    assert_frame_equal(pickle.loads(pickle.dumps(source)).draw(0).records, drawn.records)


def test_an_error_in_the_worker_names_its_type_but_no_value(small):
    def fail(a, b):
        print("printing does not disturb the worker")
        return float(a["surname"].dropna().iloc[0])

    with pytest.raises(PluginError, match="ValueError: could not convert string to float: '<value>'"):
        fdrbench.link(small.a, small.b, small.fields, fail, time_limit=120)


def test_a_worker_clears_up_when_the_harness_is_killed(temporary):
    script = """
import os, tempfile, time
from fdrbench.plugins.worker import Worker

def hang():
    tempfile.mkstemp()
    print(os.getpid())
    time.sleep(600)

Worker(hang, "").call("__call__")
"""
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, env=environment) as harness:
        worker = int(harness.stderr.readline())
        assert [folder.stat().st_mode & 0o777 for folder in temporary.iterdir()] == [0o700]
        harness.send_signal(signal.SIGKILL)
    assert has_ended(worker)
    assert not list(temporary.iterdir())


def test_sigterm_ends_a_program_and_leaves_no_records(small, temporary, tmp_path):
    small.a.to_csv(tmp_path / "a.csv")
    program = "command=sh -c 'echo $$ > pid.new; mv pid.new pid; exec sleep 600'"
    arguments = ["link", "a.csv", "a.csv", "--fields", "sex", "--linker", "command", "--linker-option", program]
    options = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(temporary)}}
    with subprocess.Popen([sys.executable, "-m", "fdrbench", *arguments, "--out", "out"], **options) as harness:
        while not (tmp_path / "pid").exists():
            assert harness.poll() is None
            time.sleep(0.05)
        harness.terminate()
    assert has_ended(int((tmp_path / "pid").read_text()))
    assert not list(temporary.iterdir())
