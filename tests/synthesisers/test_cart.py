import numpy as np
import pandas as pd
import pytest
from fdrbench_synthesisers.cart import Cart
from fdrbench_synthesisers.marginal import Marginal

from fdrbench import Field


def draw(synthesiser, records, size=4000, **options):
    fitted = synthesiser([Field(name) for name in records], options)
    fitted.fit(records)
    return fitted.sample(size, np.random.default_rng(0))


@pytest.fixture(scope="module")
def records():
    rng = np.random.default_rng(1)
    town, age = rng.integers(60, size=4000), rng.integers(80, size=4000)
    born = pd.Series(np.datetime64("2000-01-01", "s") - (age * 365 + rng.integers(365, size=4000)).astype("m8[D]"))
    school = np.where(age < 10, np.nan, age // 30)
    return pd.DataFrame({"town": town, "region": town % 7, "born": born.mask(town == 0), "school": school})


@pytest.mark.parametrize("options", [{}, {"leaf_size": 5}])
def test_cart_keeps_dependence_and_missing_values(records, options):
    decoys = draw(Cart, records, **options).records
    assert decoys.dtypes.equals(records.dtypes)
    assert (decoys["region"] == decoys["town"] % 7).mean() > 0.95
    assert decoys["school"].isna().mean() == pytest.approx(1 / 8, abs=0.02)
    assert (decoys["born"][decoys["school"].isna()] > "1988").mean() > 0.9


def test_marginal_ignores_dependence(records):
    decoys = draw(Marginal, records).records
    assert (decoys["region"] == decoys["town"] % 7).mean() < 0.2


@pytest.mark.parametrize("synthesiser", [Cart, Marginal])
def test_each_value_comes_from_its_donor(records, synthesiser):
    sample = draw(synthesiser, records)
    for k, name in enumerate(records):
        given = sample.donors[:, k] >= 0
        assert given.all() or name == "born"
        np.testing.assert_array_equal(sample.records[name][given], records[name].take(sample.donors[given, k]))


def test_cart_gives_new_dates_as_often_as_strangers_have_them_and_keeps_heaps_and_gaps():
    rng = np.random.default_rng(3)
    born = pd.Series(np.datetime64("1950-01-01", "s") + rng.integers(8000, size=4000).astype("m8[D]"))
    dates = pd.DataFrame(
        {"born": born, "month": born.dt.to_period("M").dt.start_time, "seen": born + pd.Timedelta("2D")}
    )
    decoys = draw(Cart, dates).records
    assert (~decoys["born"].isin(born)).mean() == pytest.approx((~born.duplicated(keep=False)).mean(), abs=0.04)
    assert (decoys["month"].dt.day == 1).all()
    assert (decoys["seen"] - decoys["born"]).abs().median() < pd.Timedelta("10D")


def test_cart_keeps_dates_within_the_waves_of_a_survey():
    rng = np.random.default_rng(4)
    days = rng.integers(30, size=600) + 200 * rng.integers(2, size=600)
    seen = pd.Series(np.datetime64("2020-01-01", "s") + days.astype("m8[D]"))
    assert draw(Cart, seen.to_frame("seen")).records["seen"].isin(seen).mean() > 0.97


def test_cart_copes_with_100_000_surnames_and_does_not_copy():
    rng = np.random.default_rng(2)
    surnames = [f"name{n}" for n in rng.permutation(100_000)]
    records = pd.DataFrame({"year": rng.integers(90, size=100_000), "surname": surnames})
    assert len(draw(Cart, records).records.merge(records)) / 4000 < 0.03
