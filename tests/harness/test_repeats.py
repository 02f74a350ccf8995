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
