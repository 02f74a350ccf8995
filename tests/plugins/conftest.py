import functools
import os
import tempfile

import pytest

import fdrbench
from fdrbench.inputs.load import load_files
from fdrbench.plugins.needs import missing_packages
from fdrbench.plugins.registry import list_plugins


@functools.cache
def _problems():
    return {plugin.name: plugin.problem for plugin in list_plugins()} | {"spark": missing_packages(["pyspark"])}


@pytest.fixture(scope="session")
def need():
    """Skip unless a plugin is ready. Fail instead if FDRBENCH_REQUIRE lists it, as it does in CI."""

    def check(name):
        if problem := _problems()[name]:
            required = name in os.environ.get("FDRBENCH_REQUIRE", "").split(",")
            (pytest.fail if required else pytest.skip)(f"{name}: {problem}")

    return check


@pytest.fixture(scope="session")
def small():
    """Two small files, typed as a linker meets them."""
    people = fdrbench.simulate("names", size_a=120, size_b=160, power=0.1, missing=0.04, seed=3)
    return load_files(people.a, people.b, people.fields)[0]


@pytest.fixture(scope="session")
def hostile(small):
    """The same files, with markup, SQL and R in a column's name and in its values."""
    name = '<b>"x"; drop table a; --\'`); stop("run") #é'
    a, b = (
        frame.assign(town=frame["town"].map(lambda town: f"{name}{town}\\", na_action="ignore")).rename(
            columns={"town": name}
        )
        for frame in (small.a, small.b)
    )
    return a, b, [*small.fields[:-1], fdrbench.Field(name)]


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """An empty folder that stands for the system's temporary one."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder
