import numpy as np
import pandas as pd
import pytest

from fdrbench.core.fields import Field
from fdrbench.core.files import Files
from fdrbench.core.links import Links, Repeat
from fdrbench.harness.counts import count_links
from fdrbench.harness.decoys import Draw
from fdrbench.harness.trial import Trial
from fdrbench.inputs.truth import Truth


def links(*triples):
    small, large, score = zip(*triples, strict=True)
    return Links(np.array(small), np.array(large), np.array(score))


@pytest.fixture
def counts():
    """8 x 10 real records, and two repeats of two decoys, numbered 10 and 11. Record i of A is record i of B."""
    files = Files(pd.DataFrame({"x": range(8)}), pd.DataFrame({"x": range(10)}), (Field("x"),))
    real = [(0, 0, 0.9), (1, 1, 0.9), (2, 2, 0.9), (3, 3, 0.5), (4, 9, 0.5), (5, 8, 0.2)]
    runs = links(*real, (6, 10, 0.5)), links(*real[:5], (5, 10, 0.2), (7, 11, 0.2))
    draw = Draw(pd.DataFrame({"x": [0, 1]}), None, np.arange(12))
    truth = Truth(np.arange(8), np.arange(8), np.ones(8, bool), np.ones(10, bool))
    trial = Trial(files, "probability", links(*real), (draw, draw), tuple(Repeat.of(run, links(*real)) for run in runs))
    return count_links(trial, np.array([0.2, 0.5, 0.9, 0.95]), truth)


def test_counts_are_pooled_and_ties_at_the_threshold_count(counts):
    # D is 3, 1, 0 and 0; R is 11, 10, 6 and 0; a decoy stands for 5 records.
    assert counts.curve["decoy_links"].tolist() == [3, 1, 0, 0]
    np.testing.assert_allclose(counts.curve["fdr_ratio"], [15 / 11, 5 / 10, 0, np.nan])
    np.testing.assert_allclose(counts.curve["fdr_combined"], [18 / 14, 6 / 11, 0, np.nan])
    np.testing.assert_allclose(counts.repeats["fdr_ratio"][:, 1], [1, 0])


def test_the_model_column_is_one_minus_the_mean_probability(counts):
    np.testing.assert_allclose(counts.curve["fdr_model"], [2.1 / 6, 1.3 / 5, 0.1, np.nan])


def test_condition_2_fails_where_the_ratio_passes_one(counts):
    assert counts.curve["condition_2"].tolist()[:3] == [False, True, True]


def test_labels_score_the_decoy_free_run(counts):
    np.testing.assert_allclose(counts.curve["true_fdr"], [2 / 6, 1 / 5, 0, np.nan])
    np.testing.assert_allclose(counts.curve["true_recall"], [4 / 8, 4 / 8, 3 / 8, 0])
    # At 0.5, half a decoy link per repeat among 8 x 2 pairs, against one false link among 8 x 10.
    assert counts.curve["condition_3"][1] == pytest.approx(0.5 / 16 - 1 / 80)
