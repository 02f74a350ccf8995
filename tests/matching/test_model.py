from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fdrbench.core.fields import Field
from fdrbench.matching.comparer import Comparer
from fdrbench.matching.levels import DIFFERENT, EQUAL, LEVELS, MISSING
from fdrbench.matching.model import fit_counts, fit_model, likelihood_ratios, value_frequencies

FIELDS = tuple(map(Field, "wxyz"))
PATTERNS = np.array(list(product([EQUAL, DIFFERENT], repeat=4)), np.uint8)


def fit(counts, sizes):
    totals = np.array([np.bincount(levels, counts, LEVELS) for levels in PATTERNS.T])
    return fit_counts(FIELDS, PATTERNS, counts, totals, sizes)


def chances(agreement):
    return np.where(PATTERNS == EQUAL, agreement, 1 - agreement).prod(axis=1)


def test_em_recovers_known_m_u_and_p():
    m, u = np.array([0.97, 0.9, 0.8, 0.7]), np.array([0.001, 0.004, 0.01, 0.05])
    matches, pairs = 30_000, 50_000 * 60_000
    rng = np.random.default_rng(0)
    counts = rng.multinomial(matches, chances(m)) + rng.multinomial(pairs - matches, chances(u))
    model = fit(counts.astype(float), (50_000, 60_000))
    assert model.converged and not model.restrained
    np.testing.assert_allclose(model.m[:, EQUAL], m, atol=0.02)
    np.testing.assert_allclose(model.u[:, EQUAL], u, rtol=0.01)
    assert model.describe()["p"] == pytest.approx(matches / pairs, rel=0.04)


@given(st.lists(st.integers(1, 1000) | st.just(1), min_size=16, max_size=16), st.integers(1, 300))
def test_classes_never_swap_and_matches_never_pass_the_smaller_file(shares, smaller):
    model = fit(np.array(shares) / sum(shares) * smaller * 500, (smaller, 500))
    assert (model.m[:, EQUAL] >= model.u[:, EQUAL]).all()
    assert 0 <= model.matches <= smaller


@pytest.fixture(scope="module")
def comparison():
    rng = np.random.default_rng(0)
    people = pd.DataFrame({"id": np.arange(600), "town": rng.choice(["big", "small"], 600, p=[0.95, 0.05])})
    people = people.assign(code=rng.integers(5000, size=600))
    later = people.assign(town=people["town"].mask(people["id"] % 10 == 0))
    return Comparer(people[:500], list(map(Field, people))).compare(later[100:])


def test_a_missing_value_neither_agrees_nor_disagrees(comparison):
    model = fit_model(comparison)
    ratios = likelihood_ratios(comparison, model, None)
    missing = (comparison.levels == [EQUAL, MISSING, EQUAL]).all(axis=1)
    assert missing.sum() == 40
    np.testing.assert_allclose(ratios[missing], model.ratios[0, EQUAL] * model.ratios[2, EQUAL])
    assert model.m[1, EQUAL] > 0.99


def test_agreement_on_a_rare_value_counts_for_more(comparison):
    ratios = likelihood_ratios(comparison, fit_model(comparison), value_frequencies(comparison))
    same = (comparison.levels == EQUAL).all(axis=1)
    held = [comparison.large.value_counts(k, comparison.values[k])[comparison.large.codes[:, k]] for k in range(3)]
    commonness = np.prod(held, axis=0)[comparison.large_row[same]]
    assert commonness.max() > 10 * commonness.min()
    np.testing.assert_allclose(ratios[same] * commonness, ratios[same][0] * commonness[0])
