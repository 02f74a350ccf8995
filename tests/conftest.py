import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import fdrbench
from fdrbench.cli.app import main

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real labelled data."""
    if "FDRBENCH_DATA" not in os.environ:
        pytest.skip("FDRBENCH_DATA does not name the folder with the real labelled files")
    return Path(os.environ["FDRBENCH_DATA"]).resolve()


@pytest.fixture(scope="session")
def people():
    """Two small labelled files with names, and enough false links to count."""
    return fdrbench.simulate("names", size_a=900, size_b=1200, power=0.03, errors=0.08, seed=1)


@pytest.fixture(scope="session")
def result(people):
    return fdrbench.estimate(people.a, people.b, people.fields, truth="id", repeats=4)


@pytest.fixture
def cli(tmp_path):
    """Run the real command in a scratch folder."""

    def run(*arguments):
        command = [sys.executable, "-m", "fdrbench", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """As `cli`, but in this process, which saves the seconds that its imports take."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["fdrbench", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return subprocess.CompletedProcess(sys.argv, ended.value.code, *capsys.readouterr())

    return run
