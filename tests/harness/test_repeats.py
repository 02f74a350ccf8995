from functools import partial

import pandas as pd
import pytest

import fdrbench


class Join(fdrbench.Linker):
    one_to_one = True

    def __call__(self, a, b):
        sizes.append((len(a), len(b)))
        left, right = a.reset_index(names="a_row"), b.reset_index(names="b_row")
        pairs = left.dropna().merge(right.dropna(), on=["surname", "birth_year"])
        return pairs.assign(weight=(pairs["given_name_x"] == pairs["given_name_y"]) * 1.0)


class PairwiseJoin(Join):
    pairwise = True


sizes = []
FIELDS = "given_name,surname,birth_year"


@pytest.mark.parametrize(
    ("rows", "given", "fewest", "most"), [(800, None, 11, 11), (30_000, None, 2, 4), (30_000, 5, 6, 6)]
)
def test_large_files_need_few_linkages_unless_more_are_asked_for(rows, given, fewest, most):
    files = fdrbench.simulate("names", size_a=500, size_b=rows)
    sizes.clear()
    result = fdrbench.estimate(files.a, files.b, FIELDS, Join, repeats=given)
    assert fewest <= len(sizes) <= most and result.summary["settings"]["repeats"] == len(sizes) - 1


def test_the_default_gives_what_that_many_repeats_would():
    files = fdrbench.simulate("names", size_a=2000, size_b=9000)
    result = fdrbench.estimate(files.a, files.b, FIELDS)
    same = fdrbench.estimate(files.a, files.b, FIELDS, repeats=result.summary["settings"]["repeats"])
    pd.testing.assert_frame_equal(result.curve, same.curve)


@pytest.mark.parametrize("size_a", [900, 1500])
def test_a_pairwise_linker_gives_the_same_result_from_the_decoys_alone(size_a):
    files = fdrbench.simulate("names", size_a=size_a, size_b=1200)
    whole = fdrbench.estimate(files.a, files.b, FIELDS, Join, repeats=2)
    sizes.clear()
    result = fdrbench.estimate(files.a, files.b, FIELDS, PairwiseJoin, repeats=2)
    assert [min(pair) for pair in sizes[1:]] == [max(size_a, 1200) // 10] * 2
    assert result.curve["decoy_links"].any()
    pd.testing.assert_frame_equal(result.curve, whole.curve)


class NewStates(fdrbench.Synthesiser):
    def fit(self, records):
        self.records = records

    def sample(self, size, rng):
        drawn = self.records.sample(size, random_state=rng, ignore_index=True)
        return fdrbench.Sample(drawn.assign(state=drawn["state"] + 1))


def test_the_estimate_is_the_same_whether_it_is_fitted_before_the_decoys_or_after():
    files = fdrbench.simulate("nltcs", size_a=600, size_b=900)
    a, b = (file.assign(state=file["state"] % 10 * 2) for file in (files.a, files.b))
    estimate = partial(fdrbench.estimate, a, b, ["birth_date:date", "sex", "state"], synthesiser=NewStates)
    before = estimate()
    after = estimate(repeats=before.summary["settings"]["repeats"])
    pd.testing.assert_frame_equal(before.links, after.links, check_exact=True)


def test_freeing_the_comparisons_changes_nothing(monkeypatch):
    files = fdrbench.simulate("names", size_a=600, size_b=900)
    kept = fdrbench.estimate(files.a, files.b, files.fields)
    monkeypatch.setattr("fdrbench.matching.comparer._WORTH_FREEING", 0)
    freed = fdrbench.estimate(files.a, files.b, files.fields)
    pd.testing.assert_frame_equal(kept.links, freed.links, check_exact=True)
    pd.testing.assert_frame_equal(kept.curve, freed.curve, check_exact=True)
