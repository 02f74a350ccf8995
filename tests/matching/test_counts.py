from collections import Counter

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from fdrbench.core.fields import Field
from fdrbench.matching.comparer import Comparer
from fdrbench.matching.counts import level_totals, pattern_counts
from fdrbench.matching.levels import DIFFERENT, EQUAL, LEVELS, MISSING


@st.composite
def two_tables(draw):
    fields = draw(st.integers(1, 4))
    row = st.lists(st.sampled_from(["x", "y", "z", None]), min_size=fields, max_size=fields)
    return [pd.DataFrame(draw(st.lists(row, min_size=1, max_size=15)), dtype=object).rename(columns=str) for _ in "ab"]


def level(one, other):
    return MISSING if one is None or other is None else EQUAL if one == other else DIFFERENT


def compare(a, b):
    return Comparer(a, [Field(name) for name in a]).compare(b)


def assert_counts(comparison, expected):
    counted = Counter()
    for pattern, count in zip(*pattern_counts(comparison), strict=True):
        counted[tuple(pattern)] += count
    assert counted == Counter(expected)
    totals = np.array([np.bincount(levels, minlength=LEVELS) for levels in zip(*expected, strict=True)])
    totals[:, MISSING] = 0
    np.testing.assert_allclose(level_totals(comparison), totals)


@given(two_tables())
def test_pattern_counts_equal_brute_force(tables):
    a, b = tables
    assert_counts(
        compare(a, b), [tuple(map(level, one, other, strict=True)) for one in a.to_numpy() for other in b.to_numpy()]
    )


def test_a_state_is_left_out_where_its_town_is_equal():
    rng = np.random.default_rng(0)
    towns = rng.integers(8, size=(2, 200))
    a, b = (pd.DataFrame({"state": town // 3, "town": town, "sex": rng.integers(2, size=200)}) for town in towns)
    b.loc[:10, "state"] = 1
    expected = [
        (MISSING if one[1] == other[1] else level(one[0], other[0]), *map(level, one[1:], other[1:], strict=True))
        for one in a.to_numpy()
        for other in b.to_numpy()
    ]
    assert_counts(compare(a, b), expected)


def test_duplicate_records_do_not_make_an_identifier_imply_the_other_fields():
    people = pd.DataFrame({"id": np.arange(600) // 3, "sex": np.arange(600) // 3 % 2})
    assert MISSING not in compare(people, people).levels
