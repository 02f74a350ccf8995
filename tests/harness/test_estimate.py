import numpy as np
import pandas as pd
import pytest
from accuracy.linkers import exact_join
from fdrbench_adapters.fs import FellegiSunter
from pandas.testing import assert_frame_equal
from real_data import SHIW_FIELDS, shiw

import fdrbench
from fdrbench import InputError, PluginError


def estimate(people, **arguments):
    return fdrbench.estimate(people.a, people.b, people.fields, **{"repeats": 4} | arguments)


def returning(**columns):
    return lambda a, b: pd.DataFrame({"a_row": [0, 1], "b_row": [0, 1], "probability": [0.9, 0.8]} | columns)


def test_an_exact_join_on_shiw(data):
    row = fdrbench.estimate(*shiw(), SHIW_FIELDS, linker=exact_join, truth="ID", repeats=3).headline
    assert row["links"] == 23_833
    assert row["true_fdr"] == pytest.approx(1 - 4548 / 23_833)
    assert row["fdr"] == pytest.approx(row["true_fdr"], rel=0.05)
    assert row["fdr_low"] < row["true_fdr"] < row["fdr_high"]


def test_labels_change_nothing_but_their_own_columns(people, result):
    blind = estimate(people)
    assert_frame_equal(result.curve[blind.curve.columns], blind.curve)
    assert_frame_equal(result.links, blind.links)
    assert "true_fdr" not in blind.curve


def test_a_table_of_true_pairs_scores_as_ids_do(people, result):
    assert_frame_equal(estimate(people, truth=people.truth).curve, result.curve)


def test_an_unlabelled_pair_is_never_counted_as_false(people, result):
    a = people.a.assign(id=people.a["id"].where(people.a.index < 450))
    partial = fdrbench.estimate(a, people.b, people.fields, truth="id", repeats=4).curve.iloc[0]
    ids = a["id"].to_numpy()[result.links["a_row"]], people.b["id"].to_numpy()[result.links["b_row"]]
    decided = ~np.isnan(ids[0]) | np.isin(ids[1], a["id"])
    assert partial["labelled_links"] == decided.sum() < partial["links"]
    assert partial["true_fdr"] == pytest.approx((ids[0] != ids[1])[decided].mean())


def test_workers_do_not_change_the_result(people, result):
    assert_frame_equal(estimate(people, truth="id", workers=2).curve, result.curve)


def test_the_seed_changes_the_decoys(people, result):
    assert not estimate(people, seed=1).decoy_links.equals(result.decoy_links)


def test_thresholds_only_choose_the_rows(people, result):
    chosen = estimate(people, truth="id", thresholds=[2, 0.5]).curve
    assert chosen.iloc[0].to_dict() == pytest.approx(result.headline.to_dict())
    assert chosen["links"][1] == 0
    assert np.isnan(chosen["fdr"][1])


def test_link_gives_the_links_that_estimate_reports_on(people, result):
    links = fdrbench.link(people.a, people.b, people.fields)
    assert_frame_equal(links, result.links[links.columns])


def test_outputs_keep_the_users_a_and_b_when_a_is_larger(people, result):
    swapped = fdrbench.estimate(people.b, people.a, people.fields, truth="id", repeats=4)
    assert swapped.links["a_row"].tolist() == result.links["b_row"].tolist()
    assert_frame_equal(swapped.curve, result.curve)


@pytest.mark.parametrize("options", [{}, {"language": "es"}, {"preset": "mexico"}])
def test_the_same_links_give_the_same_estimate_whoever_made_them(options):
    class Silent(FellegiSunter):
        def describe(self):
            return {}

    files = fdrbench.simulate("mexico", size_a=3000, size_b=1500)
    fields = [field.name if field.kind == "number" else field for field in files.fields]
    own, silent = (
        fdrbench.estimate(files.a, files.b, fields, linker, linker_options=options, repeats=2)
        for linker in ("fs", Silent)
    )
    assert_frame_equal(own.links, silent.links)
    assert_frame_equal(own.curve, silent.curve)


def test_a_linker_cannot_tell_the_decoys(people):
    seen = []

    def marked(records, size, rng):
        return records.sample(size, random_state=rng).assign(surname="Decoy", birth_year=1950.0)

    def spy(a, b):
        seen.append(b)
        return exact_join(a, b)

    estimate(people, linker=spy, synthesiser=marked, truth="id")
    plain, *augmented = seen
    places = [np.flatnonzero(b["surname"] == "Decoy") for b in augmented]
    for b, place in zip(augmented, places, strict=True):
        assert list(b) == [field.name for field in people.fields]
        assert b.dtypes.equals(plain.dtypes)
        assert b.index.equals(pd.RangeIndex(1320))
        assert len(place) == 120
        assert 0.4 < place.mean() / len(b) < 0.6
    assert not np.array_equal(places[0], places[1])


def test_no_links_leave_the_fdr_undefined(people, tmp_path):
    result = estimate(people, linker=lambda a, b: pd.DataFrame(), truth="id")
    assert result.curve[["fdr", "fdr_low", "fdr_high", "fdr_ratio", "true_fdr"]].isna().all(axis=None)
    assert result.verdict.level == "undefined"
    assert "undefined" in repr(fdrbench.load(result.save(tmp_path, max_fdr=0.1)))


def test_links_between_disjoint_files_are_estimated_to_be_false():
    files = fdrbench.simulate("names", size_a=1500, size_b=2000, overlap=0, power=0.02)
    assert estimate(files, linker=exact_join).headline["fdr"] > 0.7


@pytest.mark.parametrize("sizes", [(1, 1), (1, 30), (3, 4), (12, 12)])
@pytest.mark.parametrize("linker", ["fs", "bipartite"])
def test_tiny_files_get_a_doubtful_answer(sizes, linker):
    files = fdrbench.simulate("names", size_a=sizes[0], size_b=sizes[1], overlap=1, errors=0, missing=0, moves=0)
    result = estimate(files, linker=linker)
    assert result.verdict.level != "sound"
    assert result.curve[["fdr", "fdr_low", "fdr_high"]].stack().dropna().between(0, 1).all()


def test_weights_give_the_same_estimate_as_probabilities(people):
    def scored(name, scale):
        def linker(a, b):
            pairs = exact_join(a[["surname", "birth_year"]], b[["surname", "birth_year"]]).drop(columns="probability")
            same = a["town"].to_numpy()[pairs["a_row"]] == b["town"].to_numpy()[pairs["b_row"]]
            return pairs.assign(**{name: scale * (1 + same) / 2})

        return estimate(people, linker=linker).curve

    weights = scored("weight", 30)
    assert weights["fdr"].tolist() == pytest.approx(scored("probability", 1)["fdr"].tolist())
    assert weights["fdr_model"].isna().all()


@pytest.mark.parametrize(
    ("linker", "message"),
    [
        (lambda a, b: 1 / 0, "ZeroDivisionError"),
        (lambda a, b: None, "return a DataFrame"),
        (returning(probability=[0.5, np.nan]), "NaN"),
        (returning(probability=[0.5, 7]), "name the column 'weight'"),
        (returning(a_row=[0, 0], b_row=[1, 1]), "duplicate pairs"),
        (returning(b_row=[0, 10**6]), "out of range"),
    ],
)
def test_a_broken_linker_is_named_with_the_fix(people, linker, message):
    with pytest.raises(PluginError, match=message):
        estimate(people, linker=linker)


@pytest.mark.parametrize(
    "arguments", [{"repeats": 0}, {"decoy_ratio": 10}, {"thresholds": [np.nan]}, {"precision": 5}, {"linker": "splnk"}]
)
def test_bad_settings_are_refused(people, arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        estimate(people, **arguments)


@pytest.mark.parametrize(
    "values", [[1] * 40, [1, 2] * 20, [f"id{n}" for n in range(40)]], ids=["constant", "two values", "unique"]
)
@pytest.mark.parametrize("linker", ["fs", exact_join])
def test_one_field_alone_gives_figures_in_range(values, linker):
    file = pd.DataFrame({"x": values})
    curve = fdrbench.estimate(file[:30], file, "x", linker).curve.query("links > 0")
    assert curve[["fdr", "fdr_low", "fdr_high"]].stack().between(0, 1).sum() == 3 * len(curve)


def test_a_linker_that_links_only_when_decoys_are_present_has_no_estimate(people):
    result = estimate(people, linker=lambda a, b: exact_join(a, b).head(0 if len(b) == len(people.b) else 500))
    assert result.verdict.level == "undefined"
