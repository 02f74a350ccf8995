"""Each stage of the estimator, on cases that can be worked by hand. The equations are those of docs/method.md."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fdrbench.core.fields import parse_fields
from fdrbench.core.files import Files
from fdrbench.core.links import Links, Repeat
from fdrbench.estimator import real_decoys, unexplained
from fdrbench.estimator.alignment import align
from fdrbench.estimator.crossings import crossing_rate
from fdrbench.estimator.crowding import expected_sharing, others_sharing
from fdrbench.estimator.dependence import Dependence, RowClasses
from fdrbench.estimator.duplicates import Duplicates, duplicate_chances
from fdrbench.estimator.effects import Effects
from fdrbench.estimator.errors import own_variance, shared_error
from fdrbench.estimator.frequencies import stranger_frequencies
from fdrbench.estimator.intervals import PARTS, bounds, parts_from_interval
from fdrbench.estimator.kinds import cleaning
from fdrbench.estimator.people import People
from fdrbench.estimator.propensity import Propensity
from fdrbench.estimator.realism import copying
from fdrbench.estimator.reference import Evidence
from fdrbench.estimator.states import States
from fdrbench.matching.beliefs import propagate
from fdrbench.matching.comparer import Comparer
from fdrbench.matching.levels import fold
from fdrbench.matching.rows import Rows
from fdrbench.names.spanish import clean_spanish


def compared(small, large, pairs):
    """These pairs of records, from files given as rows of exact fields."""
    small, large = (pd.DataFrame(list(map(list, rows))).rename(columns=str) for rows in (small, large))
    comparer = Comparer(small, parse_fields(list(small)), parents=np.full(small.shape[1], -1))
    found, (first, second) = comparer.compare(large), np.transpose(pairs)
    return comparer.of_pairs(found, found.small.of_record[first], found.large.of_record[second])


def one_class(rows):
    return RowClasses(np.zeros_like(rows.codes), np.zeros(len(rows), int), np.ones(len(rows)))


def test_states_of_one_record_with_two_suitors():
    # The matchings weigh 1 (none), 3 and 6.
    rows, odds = (np.array([0, 0]), np.array([0, 1])), np.array([3.0, 6.0])
    states = States.of(rows, odds, propagate(rows, (np.ones(1, int), np.ones(2, int)), odds, 3))
    expected = [[0.3, 0.6], [0.1, 0.1], [0.6, 0.3], [0, 0], [0, 0]]
    np.testing.assert_allclose(list(vars(states).values()), expected, atol=1e-12)


def test_others_who_share_a_pairs_values_are_counted_in_each_file():
    pairs = compared(["ax", "ax", "ay", "by"], ["ax", "az", "az", "bz"], [(0, 0), (2, 1), (3, 3)])
    np.testing.assert_array_equal(others_sharing(pairs, np.ones(3)), [[1, 2, 0], [0, 2, 0]])
    # Three other records in each file, each with a half's chance of sharing a value.
    assert expected_sharing(pairs, np.full((2, 5), 0.5)).tolist() == [1.5, 3, 3]


def test_a_removed_holder_makes_a_value_rarer():
    pairs = compared(["a", "b"], ["a"] * 61 + ["b"] * 140, [(0, 0)])
    assert [stranger_frequencies(pairs, removed)[0, 1] for removed in (0, 1)] == [60 / 200, 59 / 200]


def test_a_field_that_repeats_another_is_no_more_evidence():
    file = pd.DataFrame({"x": np.arange(8000) % 4, "y": np.arange(8000) % 4})
    comparer = Comparer(file, parse_fields("x,y"), parents=np.array([-1, -1]))
    pairs = comparer.compare(file)
    same = pairs[np.flatnonzero(pairs.small_row == pairs.large_row)]
    # Strangers agree on both 1 time in 4, and not 1 in 16. Smoothing takes a little off.
    assert Dependence(comparer, pairs, stranger_frequencies(pairs)).lifts(same) == pytest.approx(4, rel=0.25)


def test_the_ridge_holds_an_effect_where_its_pull_equals_the_slope():
    # At odds of 2 the slope is 9 / 3 - 3 * 2 / 3 = 1.
    effects = Effects([np.zeros(1, int)])
    effects.refit(np.ones(1), np.array([9.0]), np.array([3.0]), ridge=1 / np.log(2), sweeps=20)
    assert effects.factors == pytest.approx(2)


def test_propensities_follow_the_groups_that_have_partners():
    rows = Rows.from_codes([np.repeat([1, 2], 10_000), np.arange(1, 20_001)])
    profile = RowClasses(rows.codes * [1, 0], np.zeros(20_000, int), np.ones(20_000))
    propensity = Propensity(rows, profile, matches=10_000)
    for _ in range(10):
        propensity.refit(single=np.repeat([0.2, 0.8], 10_000))
    assert propensity.odds[[0, -1]] == pytest.approx([4, 0.25], rel=0.02)
    assert propensity.singles[[0, -1]] == pytest.approx([4000, 16_000], rel=0.02)


def test_a_rows_own_partner_does_not_raise_its_propensity():
    rows = Rows.from_codes([np.repeat([1, 2], 1000)])
    propensity = Propensity(rows, RowClasses(rows.codes, np.zeros(2, int), np.ones(2)), matches=1000)
    propensity.refit(single=np.array([0.1, 0.9]))
    assert propensity.odds[0] <= propensity.odds[1]


def test_real_decoys_show_how_often_singles_look_alike(monkeypatch):
    """Of 4,000 records, 1,500 have a sure partner, and 375 of those a look-alike too. Another 1,000 have only that.

    With F of the 1,000 false there are M = 2,500 - F matches, and the decoys give F = 375 (4,000 - M) / M. So F = 310.
    """
    sure, singles = np.arange(1500), np.arange(1500, 2500)
    decoys = [(k, 2500 + k) for k in range(375)]
    small = [(k, k) for k in range(4000)]
    large = [(k, k if k < 1500 else -k) for k in range(2500)] + [(k, -1 - k) for k in range(375)]
    pairs = compared(
        small, large + [(-k, -k) for k in range(1, 1126)], [*zip(*[range(2500)] * 2, strict=True), *decoys]
    )
    ratios = 2000 * np.concatenate([np.full(1500, 1e6), np.full(1375, 9.0)])
    reference = SimpleNamespace(
        pairing=SimpleNamespace(odds=lambda pairs: np.full(len(pairs.levels), 1 / 2000)),
        profiles=(one_class(pairs.small), one_class(pairs.large)),
        model=SimpleNamespace(matches=2000),
        personal=np.zeros(2, bool),
    )
    monkeypatch.setattr(real_decoys, "ROUNDS", 40)
    monkeypatch.setattr("fdrbench.estimator.propensity.RIDGE", 1e9)
    evidence = Evidence(pairs, len(ratios), np.arange(2500), ratios, ratios, ratios / 4000, np.ones(len(ratios)))
    posterior = real_decoys.calibrate(reference, evidence, [People.of(pd.DataFrame(rows)) for rows in (small, large)])
    assert posterior.uncalibrated[singles] == pytest.approx(0.9)
    assert (1 - posterior.states.match[singles]).sum() == pytest.approx(310, rel=0.03)
    assert posterior.matches == pytest.approx(2500 - 310, rel=0.005)
    assert posterior.states.match[sure].min() > 0.999


def test_spare_identical_records_are_duplicates_only_beyond_namesakes():
    def found(spare, likeness=1e12):
        large = [*range(1000), *range(spare)]
        pairs = compared(([k] for k in range(1000)), ([k] for k in large), [(k, k) for k in range(1000)])
        match, none = 1 / pairs.copies, np.zeros(1000)
        return Duplicates.find(pairs, States(match, none, 1 - match, none, none), np.full(1000, likeness))

    assert found(200).clear.tolist() == found(200, likeness=50.0).suspected.tolist() == [False, True]
    assert found(200).possible == pytest.approx((0, 0.2), rel=0.01)
    assert not any([*found(8).clear, *found(8).suspected, *found(200, likeness=50.0).clear])
    assert found(900, likeness=50.0).clear.tolist() == [False, True]
    assert found(8).possible == pytest.approx((0, 0.008), rel=0.01)


def test_a_link_to_a_spare_record_is_true_as_far_as_it_is_alike():
    states = States(*np.array([[0.5], [0], [0.5], [0], [0]]))
    assert duplicate_chances(states, (0, 0.1), np.array([30.0])) == pytest.approx(0.5 * 3 / 4)


def test_the_crossing_rate_is_the_share_of_matches_that_are_clearly_crossed():
    assert crossing_rate(np.array([1e9] * 5 + [1e-9] * 50), matches=100) == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("left", "right", "clean"),
    [("Vázquez", "Basques", clean_spanish), ("Smith", "Smart", fold), ("1861-08-12", "1861-88-12", fold)],
)
def test_links_choose_how_names_are_cleaned(left, right, clean):
    files = Files(pd.DataFrame({"x": [left] * 9}), pd.DataFrame({"x": [right] * 9}), parse_fields("x:name"))
    assert cleaning(files, Links(np.arange(9), np.arange(9), np.ones(9)), clean_spanish) is clean


def test_a_decoy_cannot_imitate_the_only_holder_of_a_value():
    pairs = compared(["ax", "bx"], ["ay", "az", "by"], [(0, 0), (1, 2), (0, 2)])
    assert unexplained.imitable(pairs).tolist() == [True, False, True]


def test_decoys_cannot_speak_for_identical_records():
    assert not unexplained.imitable(compared(["ax", "bx"], ["ay", "ay", "by"], [(0, 0)])).any()


def test_bands_double_from_the_top():
    assert unexplained.bands(np.array([80.0, 20, 20, 20, 20])).tolist() == [0, 1, 2, 2, 3]


def test_an_excess_is_taken_off_the_odds_of_its_band_alone():
    false = np.array([0.9, 0.9, 0.9])
    assert unexplained.lowered(false, false, np.array([0, 0, 1]), np.array([0.8, 0])) == pytest.approx(
        [0.5, 0.5, 0.9], abs=1e-5
    )


def test_scores_are_aligned_by_rank():
    base = Links(np.arange(3), np.arange(3), np.array([0.9, 0.6, 0.3]))
    run = Links(np.array([0, 1, 2, 5]), np.array([0, 1, 7, 8]), np.array([0.8, 0.4, 0.4, 0.8]))
    (others,), lost = align(base, [Repeat.of(run, base)])
    assert (others.score.tolist(), lost.tolist()) == ([0.6, 0.9], [0, 0, 1])


def test_copies_count_beyond_the_files_own_twins():
    assert copying(pd.DataFrame({"x": [1, 1, 2, 3]}), pd.DataFrame({"x": [1, 2, 3, 9]})) == 0.75 - 0.5


def test_a_links_errors_grow_with_its_doubt_and_with_what_the_decoys_changed():
    states, none = States(*np.array([[0.5], [0.25], [0.25], [0], [0]])), np.zeros(1)
    posterior = real_decoys.Posterior(states, np.array([0.65]), none, none, 100, 100, None, 6, none, none)
    assert own_variance(posterior.false, posterior) == pytest.approx(0.25 * (1.5 + 6 / 2))
    no = np.array([False])
    # The doubt gives 0.08 * 0.25 * 2, the change 0.2 * 0.15, and the floor for relatives 0.01 / 2.
    assert shared_error(posterior.false, posterior, no, copying=0, unchecked=no) == pytest.approx(np.hypot(0.05, 0.005))


def test_a_shared_error_and_duplicates_widen_the_interval():
    # The skew is 0.98, and the reach sqrt(100 + 0.96 + 24^2) = 26.02.
    low, high = bounds(dict(zip(PARTS, np.array([[99.0], [99], [24], [7]]), strict=True)), np.array([1000]))
    assert (low[0], high[0]) == pytest.approx((49, 99 + 1.96 * 27 + 7), abs=0.01)
    low, high = bounds(dict(zip(PARTS, np.array([[99.0], [99], [24], [-7]]), strict=True)), np.array([1000]))
    assert (low[0], high[0]) == pytest.approx((49 - 7, 99 + 1.96 * 27), abs=0.01)


@given(st.integers(1, 10**6), st.floats(0, 1), st.lists(st.floats(0, 1e7), min_size=3, max_size=3))
def test_the_interval_always_holds_the_estimate(links, share, others):
    low, high = bounds(dict(zip(PARTS, np.array([[share * links, *others]]).T, strict=True)), np.array([links]))
    assert 0 <= low[0] <= share * links <= high[0] <= links


def test_an_old_interval_is_shared_out_among_its_links():
    total = parts_from_interval(pd.Series([0.5] * 36), reach=1.96 * 5).sum()
    assert total.tolist() == pytest.approx([18, 9, 4, 0])
