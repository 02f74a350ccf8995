import pytest

RULE = """
from pathlib import Path

import pandas as pd

from columns import COLUMNS


def link(a, b):
    pairs = a[COLUMNS].dropna().reset_index(names="a_row").merge(b[COLUMNS].reset_index(names="b_row"))
    return pairs.assign(probability=float(Path("model.txt").read_text()))


def fail(a, b):
    raise ValueError("no licence")


def crash(a, b):
    import os
    os.kill(os.getpid(), 9)


def hang(a, b):
    import time
    time.sleep(600)


def nothing(a, b):
    return pd.DataFrame()
"""
DATA = """
[[data]]
name = "people"
a = "a.csv"
b = "b.csv"
fields = ["given_name:name", "surname:name", "birth_year:number", "sex", "town"]
truth = "id"
"""


@pytest.fixture
def write_study(tmp_path, people):
    """A folder with two files and a user's linker, which has a helper and a model. Returns a writer of its study."""
    people.a.to_csv(tmp_path / "a.csv", index=False)
    people.b.to_csv(tmp_path / "b.csv", index=False)
    (tmp_path / "rule.py").write_text(RULE)
    (tmp_path / "columns.py").write_text('COLUMNS = ["given_name", "surname", "birth_year", "town"]')
    (tmp_path / "model.txt").write_text("0.9")

    def write(top="", data=""):
        (tmp_path / "study.toml").write_text(f"repeats = 3\n{top}\n{DATA}{data}")
        return tmp_path / "study.toml"

    return write
