import json
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import fdrbench

TABLES = ["curve", "scan", "links", "repeats", "decoy_links"]


def test_a_saved_result_loads_unchanged(result, tmp_path):
    loaded = fdrbench.load(result.save(tmp_path / "out"))
    for name in TABLES:
        assert_frame_equal(getattr(loaded, name), getattr(result, name), check_exact=True)
    assert loaded.summary == result.summary


def test_results_saved_in_format_1_still_open():
    result = fdrbench.load(Path(__file__).with_name("format_1"))
    assert len(result.links) == result.curve["links"][0] > 0
    assert result.verdict.checks
    assert result.headline["links"] == 11
    assert result.plot().axes
    assert "there are 11 links" in result.page() and result._repr_html_()
    assert [result.diagnose(row).level for _, row in result.scan.iterrows()] == result.scan["verdict"].tolist()
    assert [vars(check) for check in result.verdict.checks] == result.summary["diagnostics"]["checks"]
    assert result.noise(result.headline)["false_probability"].mean() == pytest.approx(result.headline["fdr"])
    assert fdrbench.check(result, max_fdr=0.9)


def test_a_newer_format_is_refused(result, tmp_path):
    summary = result.save(tmp_path) / "summary.json"
    summary.write_text(json.dumps(json.loads(summary.read_text()) | {"format_version": 99}))
    with pytest.raises(fdrbench.InputError, match="upgrade"):
        fdrbench.load(tmp_path)


def test_the_interval_holds_the_estimate_within_zero_and_one(result):
    assert (np.diff(result.scan.assign(zero=0, one=1)[["zero", "fdr_low", "fdr", "fdr_high", "one"]]) >= 0).all()


def test_links_add_up_to_the_curve(result):
    for row in result.curve.itertuples():
        kept = result.links[result.links["probability"] >= row.threshold]
        assert len(kept) == row.links
        assert kept["false_probability"].mean() == pytest.approx(row.fdr)
    assert result.links["q_value"].is_monotonic_increasing
    assert result.links["q_value"].iloc[-1] == result.scan["fdr"][0]


def test_select_keeps_the_largest_set_whose_upper_bound_meets_the_target(result):
    selected = result.select(max_fdr=0.1)
    assert len(selected) == result.scan.query("fdr_high <= 0.1")["links"].max() > 0
    assert selected["probability"].min() > result.links["probability"][len(selected)]


def test_select_says_what_is_reachable(result):
    with pytest.warns(UserWarning, match="lowest upper bound within reach"):
        assert result.select(max_fdr=1e-6).empty
    with pytest.raises(fdrbench.InputError, match=r"write 5% as 0\.05"):
        result.select(max_fdr=5)
