import numpy as np
import pandas as pd
import pytest

from fdrbench.core.fields import Field
from fdrbench.matching.comparer import Comparer
from fdrbench.matching.levels import LEVEL_NAMES


def levels(kind, indexed, values):
    """How each value compares with the first of the indexed file."""
    comparer = Comparer(pd.DataFrame({"x": indexed}), [Field("x", kind)])
    rows = comparer.rows_of(pd.DataFrame({"x": values}))
    found = comparer.levels((comparer.rows.codes, rows.codes), (np.zeros(len(values), int), rows.of_record))[:, 0]
    return [LEVEL_NAMES[kind].get(level, "missing") for level in found]


@pytest.mark.parametrize(
    ("one", "other", "level"),
    [
        ("Müller", "MULLER", "equal"),
        ("Martha", "Marhta", "one edit"),
        ("Katherine", "Catherina", "70% similar"),
        ("Jon", "Jonathan", "alike"),
        ("Smith", "Garcia", "different"),
        ("Smith", None, "missing"),
        # The rules for Spanish would merge or blank these.
        ("Vall", "Ball", "one edit"),
        ("Del", "Del", "equal"),
        ("X", "X", "equal"),
        ("Иванова", "ИВАНОВА", "equal"),
        ("Иванова", "Иванов", "one edit"),
        ("王伟", "王芳", "different"),
        ("किरण", "करण", "one edit"),
        ("محمد", "محمد", "equal"),
    ],
)
def test_names(one, other, level):
    assert levels("name", [one], [other]) == [level]


def test_numbers_are_near_within_a_tenth_of_the_interquartile_range():
    years = np.arange(1920.0, 2001)
    found = levels("number", years, [1920, 1919, 1924, 1925, np.nan])
    assert found == ["equal", "one step apart", "near", "different", "missing"]


def test_dates():
    cases = {
        "1980-03-04": "equal",
        "1980-03-05": "one slip",
        "1980-04-03": "one slip",
        "1930-03-04": "one slip",
        "1980-03-21": "near",
        "1980-02-28": "near",
        "1991-07-04": "different",
        None: "missing",
    }
    assert levels("date", pd.to_datetime(["1980-03-04"]), pd.to_datetime(list(cases))) == list(cases.values())


def test_exact_fields_have_no_grades():
    assert levels("exact", ["1980"], ["1980", "1981", None]) == ["equal", "different", "missing"]
