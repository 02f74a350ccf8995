import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fdrbench
from fdrbench.estimator.intervals import paired_difference, shared_error
from fdrbench.report.drawing import figure_files
from fdrbench.studies.comparison import compare

NASTY = r"=<script>|a_b & $\x"


@pytest.fixture(scope="module")
def comparison(people):
    data = {"a": people.a, "b": people.b, "fields": people.fields, "truth": "id"}
    linkers = ["fs", {"name": "fs", "label": "twin"}, {"name": "fs", "label": NASTY, "threshold": 0.2}]
    return compare({"data": data, "linkers": linkers, "repeats": 4, "decoy_ratio": [0.1, 0.3], "store": False})


def test_a_run_is_the_estimate_that_the_api_gives(comparison, result):
    run = comparison.runs.iloc[0]
    for column in ("threshold", "links", "fdr", "fdr_high", "true_fdr", "verdict"):
        assert run[column] == result.headline[column]
    assert run["peak_mb"] > 50 and run["seconds"] > run["link_seconds"] > 0


def test_the_papers_table_gives_biases_and_their_spread(comparison, result, tmp_path):
    table = pd.read_csv(comparison.save(tmp_path) / "table.csv").iloc[0]
    row = result.headline
    repeats = result.repeats[result.repeats["threshold"] == row["threshold"]]
    assert table["bias_fdr_ratio"] == pytest.approx(row["fdr_ratio"] - row["true_fdr"])
    assert table["bias_fdr_ratio_sd"] == pytest.approx(repeats["fdr_ratio"].std())
    cell = f"{table['bias_fdr_ratio']:z.3f} ({table['bias_fdr_ratio_sd']:.3f})"
    assert cell in (tmp_path / "table.md").read_text()


def test_labels_stay_text(comparison):
    assert r"=\textless{}script\textgreater{}\textbar{}a\_b \& \$\textbackslash{}x" in comparison.table().latex()
    assert r"=\<script\>\|a\_b \& \$\\x" in comparison.table().markdown()
    for html in (comparison.page(), comparison._repr_html_()):
        assert "<script>" not in html and "&lt;script&gt;" in html


def test_linkers_meet_the_same_decoys_so_twins_do_not_differ(comparison):
    differences = comparison.differences.set_index(["linker", "versus", "decoy_ratio"]).loc[:, "fdr":]
    assert len(differences) == 6
    assert np.allclose(differences.loc["fs", "twin", 0.1], 0, atol=1e-4)
    looser = differences.loc["fs", NASTY, 0.3]
    assert looser["fdr_low"] < looser["fdr"] < min(looser["fdr_high"], 0)


def test_a_saved_comparison_loads_whole(comparison, tmp_path):
    loaded = fdrbench.load(comparison.save(tmp_path))
    for name in ("runs", "curves", "repeats", "differences"):
        pd.testing.assert_frame_equal(getattr(loaded, name), getattr(comparison, name))
    assert loaded.page() == comparison.page()


def test_every_figure_exports(comparison, tmp_path):
    figures = comparison.figures()
    assert list(figures) == ["true-links-1", "accuracy", "decoy-share-larger", "costs"]
    for name, write in figure_files(figures, ["svg"]).items():
        write(tmp_path / name)
        assert "<path" in (tmp_path / name).read_text()


def test_shared_error_is_the_overlap_of_decoy_links():
    first = pd.DataFrame({"repeat": [0, 0, 1, 1], "row": [1, 2, 1, 3], "false_links": 10.0})
    assert shared_error(first, first.assign(row=[1, 2, 7, 8])) == pytest.approx(0.5)
    assert shared_error(first, first.iloc[:0]) == 0


@given(st.floats(0, 1), st.floats(0, 5), st.floats(0, 5))
def test_pairing_never_widens_an_interval(correlation, one, other):
    first, second = (3, 3 - one, 3 + one), (1, 1 - other, 1 + other)
    (_, low, high), (_, wide_low, wide_high) = (paired_difference(first, second, r) for r in (correlation, 0))
    assert wide_low - 1e-9 <= low <= 2 <= high <= wide_high + 1e-9
