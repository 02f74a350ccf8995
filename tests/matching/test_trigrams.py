from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import fdrbench
from fdrbench.matching.grams import Grams
from fdrbench.matching.trigrams import trigram_join

# So few letters make names repetitive and alike. "#" checks that the padding is no ordinary character.
NAMES = st.lists(st.text("ab #", max_size=12) | st.text("abñ王", max_size=30), max_size=12)
CUTOFFS = st.sampled_from(["0.5", "0.6", "0.7", "0.75", "0.8", "0.825", "0.9", "0.95", "1"])


def grams(name, size):
    padded = [None, *name, None] if name else []
    return Counter(tuple(padded[at : at + size]) for at in range(len(padded) - size + 1))


def brute_force(left, right, cutoff):
    left, right = ([grams(name, 3) for name in names] for names in (left, right))
    return [
        (i, j)
        for i, one in enumerate(left)
        for j, other in enumerate(right)
        if one and other and (one & other).total() >= Fraction(cutoff) * min(one.total(), other.total())
    ]


def joined(left, right, cutoff):
    return list(zip(*trigram_join(np.array(left, object), np.array(right, object), float(cutoff)), strict=True))


@settings(max_examples=300)
@given(NAMES, NAMES, CUTOFFS)
@example(["", "a", "aaaaaaaa", "abababab"], ["", "a", "aa", "aaaaaaa", "babababa"], "0.825")
@example([], [], "0.825")
def test_join_equals_brute_force(left, right, cutoff):
    assert joined(left, right, cutoff) == brute_force(left, right, cutoff)


@pytest.mark.parametrize("cutoff", ["0.6", "0.825"])
def test_join_shared_among_threads_finds_what_counting_every_pair_finds(cutoff):
    files = fdrbench.simulate("mexico", size_a=4000, size_b=400, power=0.002)
    left, right = ((file["given_name"] + " " + file["paternal_surname"]).fillna("") for file in (files.a, files.b))
    i, j = np.indices((len(left), len(right))).reshape(2, -1)
    passing = Grams.of(np.append(left, right), 3).overlap(i, j + len(left)) >= float(cutoff)
    assert passing.sum() > 1000
    assert joined(left, right, cutoff) == list(zip(i[passing], j[passing], strict=True))


@given(st.text("abc ", max_size=15), st.text("abc ", max_size=15))
def test_similarities_count_repeated_grams(left, right):
    texts, pair = np.array([left, right], object), (np.array([0]), np.array([1]))
    one, other = grams(left, 2), grams(right, 2)
    assert Grams.of(texts, 2).dice(*pair)[0] == 2 * (one & other).total() / max(one.total() + other.total(), 1)
    one, other = grams(left, 3), grams(right, 3)
    assert Grams.of(texts, 3).overlap(*pair)[0] == (one & other).total() / max(min(len(left), len(right)), 1)
