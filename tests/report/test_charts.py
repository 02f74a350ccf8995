"""Scales, figures and notebook display."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fdrbench.report.charts import STYLES, Axis, Chart, Ruler, Series
from fdrbench.report.drawing import draw
from fdrbench.report.estimate_charts import estimate_charts


@given(st.lists(st.floats(-1e9, 1e9), max_size=5), st.booleans())
def test_a_scale_covers_its_values_with_a_few_distinct_ticks(values, zero):
    ticks = Ruler(Axis("x", zero=zero), np.array(values)).ticks
    assert 2 <= len(set(ticks.values())) == len(ticks) <= 7
    slack = 1e-6 * (max(ticks) - min(ticks))
    assert all(min(ticks) - slack <= value <= max(ticks) + slack for value in values)


def test_places_on_a_logarithmic_scale():
    scale = Ruler(Axis("x", log=True), np.array([0, 1, 80]))
    assert list(scale.ticks.values()) == ["1", "10", "100"]
    assert scale.place([0, 10, 100]).tolist() == [0, 50, 100]


def test_series_differ_without_colour():
    assert len({style.dashes for style in STYLES}) == len({style.colour for style in STYLES}) == len(STYLES)


def test_the_figure_draws_the_scan(result):
    figure = result.plot()
    estimate, true = figure.axes[0].lines
    np.testing.assert_array_equal(estimate.get_xydata(), result.scan[["links", "fdr"]])
    assert estimate.get_linestyle() != true.get_linestyle()
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_the_score_chart_counts_every_link_and_the_false_ones(result):
    real, decoys = (series.values[1, ::2].sum() for series in estimate_charts(result)["scores"].series)
    assert real == len(result.links)
    assert decoys == pytest.approx(result.decoy_links["false_links"].sum() / 4, abs=13)


def test_labels_are_drawn_as_they_are_written():
    figure = draw(Chart("$\\bad{$", Axis("x"), Axis("y"), [Series("_first $x^$", [1, 2], [1, np.nan])]))
    assert figure._repr_png_()
    assert [text.get_text() for text in figure.axes[0].get_legend().get_texts()] == ["_first $x^$"]


def test_the_notebook_card_is_a_fragment_without_scripts(result):
    card = result._repr_html_()
    assert repr(result) in card.replace("&#39;", "'")
    assert "<svg" in card
    assert not any(tag in card for tag in ("<script", "<html", "<body"))
