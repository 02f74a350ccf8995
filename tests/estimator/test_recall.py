import numpy as np
import pytest

import fdrbench
from fdrbench.report.sentences import statement


@pytest.fixture(scope="module")
def files():
    return fdrbench.simulate("names", size_a=3000, size_b=3500, errors=0.06, moves=0.2)


@pytest.fixture(scope="module")
def blocked(files):
    return fdrbench.estimate(files.a, files.b, files.fields, truth="id", repeats=1, linker_options={"blocking": "town"})


def test_recall_at_every_threshold(blocked):
    curve = blocked.curve
    assert curve["true_recall"].between(curve["recall_low"], curve["recall_high"]).all()
    assert curve["recall"].tolist() == pytest.approx(curve["true_recall"].tolist(), abs=0.05)


def test_missed_links_are_split_between_blocking_and_the_threshold(blocked, files):
    row, returned = blocked.curve.iloc[len(blocked.curve) // 2], blocked.scan["true_recall"].iloc[0]
    assert row["missed_by_blocking"] == pytest.approx((1 - returned) * len(files.truth), rel=0.25)
    assert row["missed_by_threshold"] == pytest.approx((returned - row["true_recall"]) * len(files.truth), rel=0.1)
    assert blocked.summary["overlap"]["people"] == pytest.approx(len(files.truth), rel=0.08)


def test_a_group_that_moves_house_has_a_lower_recall(files):
    a = files.a.assign(mobile=files.a.index % 3 == 0)
    a["town"] = a["town"].mask(a["mobile"], a["town"].sample(frac=1, random_state=0).to_numpy())
    result = fdrbench.estimate(a, files.b, files.fields, repeats=1, linker_options={"blocking": "town"})
    linked = fdrbench.analyse(result, a, files.b)
    table, groups = linked.table(), linked.fdr_by("mobile").set_index("group")
    true = (table["id_a"] == table["id_b"]).groupby(table["mobile"]).sum() / a["id"].isin(files.b["id"]).groupby(
        a["mobile"]
    ).sum()
    assert true[True] < true[False] / 3 and true.between(groups["recall_low"], groups["recall_high"]).all()
    assert "Both errors by group" in linked.page("mobile")


def test_recall_counts_pairs_of_records_where_people_repeat():
    made = fdrbench.simulate("registry", size_a=1500, size_b=2000, rows_a=3)
    row = fdrbench.estimate(made.a, made.b, made.fields, truth="id", repeats=1).headline
    assert row["true_recall"] < 0.4 and row["recall"] == pytest.approx(row["true_recall"], abs=0.03)


def test_the_methods_quote_no_figure_that_the_verdict_rejects():
    made = fdrbench.simulate("weak", size_a=60, size_b=80, power=0.2)
    for fields, expected in ((made.fields, "is at most"), ("birth_year", "could not be estimated reliably")):
        result = fdrbench.estimate(made.a, made.b, fields, repeats=1)
        text = statement(result.headline, result.scale, result.summary, result.verdict)
        assert expected in text and f"{result.headline['fdr']:.1%}" not in text and text in result.page()


def test_figures_mark_the_chosen_threshold(blocked):
    mark = blocked.figures()["recall"].axes[0].collections[-1]
    assert np.unique(mark.get_segments()[0][:, 0]).tolist() == [blocked.headline["links"]]
