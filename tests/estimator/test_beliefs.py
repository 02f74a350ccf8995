from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fdrbench
from fdrbench.matching.beliefs import propagate


def enumerated(odds):
    """Each pair's exact probability, over every way of giving rows distinct columns or none."""
    rows, columns = odds.shape
    totals, everything = np.zeros(odds.shape), 0.0
    for choice in product(range(-1, columns), repeat=rows):
        pairs = [(i, j) for i, j in enumerate(choice) if j >= 0]
        if len({j for _, j in pairs}) == len(pairs):
            weight = np.prod([odds[pair] for pair in pairs])
            everything += weight
            for pair in pairs:
                totals[pair] += weight
    return totals / everything


def believed(odds, counts=None):
    pairs = np.nonzero(odds)
    probability = np.zeros(odds.shape)
    counts = counts or tuple(np.ones(size, int) for size in odds.shape)
    probability[pairs] = propagate(pairs, counts, odds[pairs], 300).probability
    return probability


@given(st.lists(st.floats(-3, 6), min_size=6, max_size=6))
def test_beliefs_are_exact_where_the_candidates_form_no_loop(logs):
    odds = np.zeros((3, 4))
    odds[[0, 0, 1, 1, 2, 2], [0, 1, 1, 2, 1, 3]] = 10.0 ** np.array(logs)
    np.testing.assert_allclose(believed(odds), enumerated(odds), atol=1e-6)


def test_beliefs_are_close_with_loops():
    rng = np.random.default_rng(0)
    errors = [np.abs(believed(odds) - enumerated(odds)) for odds in rng.lognormal(-0.5, 1.5, (30, 3, 4))]
    assert np.mean(errors) < 0.015


@given(st.integers(1, 4), st.integers(1, 4), st.floats(-3, 12))
def test_two_groups_of_identical_records_are_exact(small, large, log):
    exact = enumerated(np.full((small, large), 10.0**log))[0, 0]
    np.testing.assert_allclose(believed(np.array([[10.0**log]]), (np.array([small]), np.array([large]))), exact)


def test_identical_records_are_nearer_the_truth_than_if_listed_one_by_one():
    odds, counts = np.array([[3.0, 0.5], [0.2, 8.0]]), (np.array([2, 1]), np.array([2, 3]))
    every, first = odds.repeat(counts[0], axis=0).repeat(counts[1], axis=1), np.ix_([0, 2], [0, 2])
    grouped, listed = (
        np.abs(chances - enumerated(every)[first]).max() for chances in (believed(odds, counts), believed(every)[first])
    )
    assert grouped < listed


def test_no_record_gets_more_than_one_partner_in_all(people):
    links = fdrbench.link(people.a, people.b, people.fields, "bipartite", one_to_one=False)
    assert max(links.groupby(side)["probability"].sum().max() for side in ("a_row", "b_row")) <= 1 + 1e-6


@pytest.mark.xfail(strict=True, reason="Identical records are summed over exactly, and listed ones are not")
def test_identical_records_are_treated_as_if_listed_one_by_one():
    odds, counts = np.array([[3.0, 0.5], [0.2, 8.0]]), (np.array([2, 1]), np.array([1, 3]))
    listed = believed(odds.repeat(counts[0], axis=0).repeat(counts[1], axis=1))
    np.testing.assert_allclose(believed(odds, counts), listed[np.ix_([0, 2], [0, 1])], atol=1e-9)
