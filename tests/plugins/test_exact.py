import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fdrbench
from fdrbench.plugins.registry import make_linker
from fdrbench.plugins.rules import automatic_rules

FIELDS = [fdrbench.Field(name) for name in "xyz"]
tables = st.lists(st.tuples(*[st.sampled_from(["p", "q", None])] * 3), min_size=1, max_size=8)


def link(a, b, **options):
    frames = (pd.DataFrame(rows, columns=list("xyz"), dtype=object) for rows in (a, b))
    return {(i, j): weight for i, j, weight in make_linker("exact", FIELDS, options, 0)(*frames).to_numpy()}


@given(tables, tables)
def test_each_pair_has_the_score_of_its_best_rule(a, b):
    def score(left, right):
        x, y, z = (one is not None and one == other for one, other in zip(left, right, strict=True))
        return 9 if x and y else 4 if z else None

    expected = {(i, j): score(left, right) for i, left in enumerate(a) for j, right in enumerate(b)}
    assert link(a, b, rules="z,x+y", scores=[4, 9]) == {pair: s for pair, s in expected.items() if s}


def test_unique_rules_skip_shared_values_and_linked_records():
    a = [("ann", "1", None), ("bob", "2", None), ("bob", "3", None)]
    b = [("ann", "2", None), ("bob", "3", None), ("cat", "1", None)]
    assert link(a, b, rules="x,y", unique=True) == {(0, 0): 2, (2, 1): 1}


def test_too_many_pairs_are_refused_before_they_are_built():
    frame = pd.DataFrame({"x": [0, 1] * 200_000})
    with pytest.raises(fdrbench.InputError, match="80,000,000,000 pairs"):
        make_linker("exact", FIELDS[:1], {}, 0)(frame, frame)


def test_automatic_rules_survive_an_error_in_any_field_and_ignore_decoys(small):
    rules = automatic_rules(small.a, small.b, 10)
    assert all(any(name not in rule for rule in rules) for name in small.a)
    assert automatic_rules(small.a, pd.concat([small.b, small.b.iloc[[0] * 500]]), 10) == rules
