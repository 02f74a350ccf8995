import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fdrbench.matching.assignment import assign

PAIRS = st.dictionaries(st.tuples(st.integers(0, 5), st.integers(0, 5)), st.sampled_from([0.2, 0.5, 0.9]))


def kept(pairs, seed=0):
    left, right = np.array(list(pairs), np.int64).reshape(-1, 2).T
    keep = assign(left, right, np.array(list(pairs.values())), seed)
    return {pair for pair, yes in zip(pairs, keep, strict=True) if yes}


@given(PAIRS)
def test_a_pair_is_dropped_only_for_a_rival_that_is_at_least_as_good(pairs):
    winners = kept(pairs)
    assert len({i for i, _ in winners}) == len({j for _, j in winners}) == len(winners)
    for i, j in pairs.keys() - winners:
        assert any((i == x or j == y) and pairs[x, y] >= pairs[i, j] for x, y in winners)


@given(PAIRS)
def test_the_order_of_the_pairs_does_not_break_ties(pairs):
    assert kept(pairs) == kept(dict(reversed(pairs.items())))


def test_ties_favour_no_row():
    winners = [kept({(0, j): 0.5 for j in range(4)}, seed).pop()[1] for seed in range(400)]
    assert np.bincount(winners, minlength=4).min() > 70
