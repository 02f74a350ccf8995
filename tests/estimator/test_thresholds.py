import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fdrbench.core.arrays import at_or_above
from fdrbench.estimator.thresholds import default_thresholds, scan_thresholds

scores = st.lists(st.floats(0, 1) | st.sampled_from([0.0, 0.5, 1.0]), min_size=1, max_size=60).map(np.array)


@given(scores, st.booleans())
def test_default_thresholds_start_with_every_link_and_never_run_out(values, probabilities):
    links = at_or_above(values, default_thresholds(values, probabilities))
    assert links[0] == len(values)
    assert links[-1] > 0


def test_each_rule_of_a_deterministic_linker_gets_a_short_threshold():
    assert default_thresholds(np.array([1, 1, 2 / 3, 1 / 3]), True).tolist() == [0.3, 0.6, 1]


def test_the_scan_is_bounded_and_each_step_drops_links():
    values = np.random.default_rng(0).normal(size=50_000)
    scan = scan_thresholds(values)
    assert 100 < len(scan) <= 400
    assert (np.diff(at_or_above(values, scan)) < 0).all()
