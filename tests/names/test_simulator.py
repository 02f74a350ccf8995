import pandas as pd

import fdrbench
from fdrbench.matching.levels import fold

NAMES = ["given_name", "paternal_surname", "maternal_surname"]


def partners(files):
    return (file.iloc[files.truth[row]].reset_index() for file, row in ((files.a, "a_row"), (files.b, "b_row")))


def test_without_errors_partners_differ_only_in_accents_and_a_derived_year():
    a, b = partners(fdrbench.simulate("mexico", errors=0, missing=0, moves=0))
    assert a[NAMES].map(fold).equals(b[NAMES].map(fold))
    assert a[["sex", "state", "municipality"]].equals(b[["sex", "state", "municipality"]])
    assert (a["birth_year"] == a["event_year"] - a["age"]).all()
    assert set(a["birth_year"] - b["birth_year"]) == {0, 1}


def test_surnames_are_skewed_with_a_long_tail_and_some_are_abbreviated():
    files = fdrbench.simulate("mexico", size_a=20_000, size_b=100)
    counts = files.a["paternal_surname"].value_counts()
    assert 0.02 < counts.iloc[0] / 20_000 < 0.06
    assert (counts == 1).sum() > 1500
    assert {"GLEZ.", "GONSALEZ", "GONZÁLEZ"} <= set(counts.index)
    assert (files.a["municipality"] // 1000 == files.a["state"]).all()


def test_the_seed_decides_the_files(registries):
    again = fdrbench.simulate("mexico", size_a=5000, size_b=2000, overlap=0.5, power=0.002)
    pd.testing.assert_frame_equal(again.a, registries.a)
