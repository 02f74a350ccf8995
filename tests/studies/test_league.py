import pandas as pd
import pytest

import fdrbench
from fdrbench.report.league import good_picks, league
from fdrbench.report.runs import IDENTITY


def test_a_league_worked_by_hand():
    rows = [("x", 1000, 0.04, 0.10), ("x", 500, 0.005, 0.02), ("y", 950, 0.04, 0.04), ("y", 400, 0.02, 0.0)]
    curves = pd.DataFrame(rows, columns=["linker", "links", "fdr", "true_fdr"])
    curves = curves.assign(true_recall=curves["links"] * (1 - curves["true_fdr"]) / 1000)
    curves = curves.assign(**{name: "same" for name in IDENTITY if name != "linker"})
    table = league(curves.iloc[::2].assign(link_seconds=1, seconds=2), curves)
    assert table[["true_1", "true_5", "estimated_5"]].to_numpy().tolist() == [[0, 490, 960], [400, 912, 912]]
    assert table["best_f1"].tolist() == pytest.approx([0.9, 2 * 912 / 1950])
    assert good_picks(table, 5).tolist() == [False] and good_picks(table.assign(estimated_5=[1, 2]), 5).all()


def test_a_comparison_saves_and_shows_its_league(people, tmp_path):
    data = {"a": people.a, "b": people.b, "fields": people.fields}
    study = {"data": data | {"truth": "id"}, "linkers": ["exact", "bipartite"], "repeats": 1, "store": False}
    comparison = fdrbench.load(fdrbench.compare(study).save(tmp_path))
    assert "1 of 1 at an FDR of 5%" in comparison.page() and "Best F1" in (tmp_path / "league.md").read_text()
    unlabelled = fdrbench.compare(study | {"data": data})
    assert unlabelled.picks() == "" and "Est. true links at 5%" in unlabelled.league_table().headings
    assert unlabelled.league["estimated_5"].tolist() == pytest.approx(comparison.league["estimated_5"].tolist())
