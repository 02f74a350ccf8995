import pytest
from pandas.testing import assert_frame_equal

import fdrbench
from fdrbench.datasets.presets import PRESETS

CLEAN = {"errors": 0, "missing": 0, "moves": 0}


def disagreement(files, column):
    pairs = files.a.merge(files.b, on="id")
    return (pairs[f"{column}_x"] != pairs[f"{column}_y"]).mean()


@pytest.mark.parametrize("preset", PRESETS)
def test_sizes_overlap_and_seed(preset):
    files = fdrbench.simulate(preset, size_a=300, size_b=200, overlap=0.25, seed=4)
    assert (len(files.a), len(files.b), len(files.truth)) == (300, 200, 50)
    assert files.a["id"][files.truth["a_row"]].tolist() == files.b["id"][files.truth["b_row"]].tolist()
    assert_frame_equal(files.a, fdrbench.simulate(preset, size_a=300, size_b=200, overlap=0.25, seed=4).a)


def test_errors_moves_and_gaps():
    assert disagreement(fdrbench.simulate(**CLEAN), "surname") == 0
    assert disagreement(fdrbench.simulate(**CLEAN | {"errors": 0.1}), "surname") == pytest.approx(0.18, abs=0.03)
    moved = fdrbench.simulate(**CLEAN | {"moves": 0.3})
    assert disagreement(moved, "town") > 0.2 > disagreement(moved, "surname")
    assert fdrbench.simulate(missing=0.2).a["sex"].isna().mean() == pytest.approx(0.2, abs=0.03)


def test_power_and_dependence():
    assert fdrbench.simulate("weak", power=2, **CLEAN).b["region"].nunique() == 40
    correlations = [
        fdrbench.simulate("weak", dependence=d, **CLEAN).b[["birth_year", "marital_status"]].corr().iloc[0, 1]
        for d in (0, 0.8)
    ]
    assert abs(correlations[0]) < 0.05 < 0.6 < correlations[1]


def test_households_twins_and_duplicates():
    def repeated(columns, **settings):
        alone = {"households": 0, "twins": 0, "power": 5}
        return fdrbench.simulate(**CLEAN | alone | settings).b.duplicated(columns).mean()

    assert repeated(["surname", "town"], households=0.5) > 0.25 > repeated(["surname", "town"])
    assert repeated(["surname", "town", "birth_year"], twins=0.1) > 0.04
    assert repeated(["id"], duplicates=0.1) == pytest.approx(0.1)


def test_drift_and_selection():
    drifted = fdrbench.simulate("weak", drift=0.9, overlap=0.1)
    assert drifted.b["birth_year"].mean() - drifted.a["birth_year"].mean() > 10
    b, truth = (selected := fdrbench.simulate("weak", selection=0.9)).b, selected.truth
    assert b["education"].drop(truth["b_row"]).mean() - b["education"][truth["b_row"]].mean() > 0.5


def test_bad_settings_are_refused():
    with pytest.raises(fdrbench.InputError, match="overlap"):
        fdrbench.simulate(overlap=60)
