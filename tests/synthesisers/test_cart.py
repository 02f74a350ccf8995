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
        assert sample.records[name].equals(records[name].take(sample.donors[:, k]).reset_index(drop=True))


def test_cart_copes_with_100_000_surnames_and_does_not_copy():
    rng = np.random.default_rng(2)
    surnames = [f"name{n}" for n in rng.permutation(100_000)]
    records = pd.DataFrame({"year": rng.integers(90, size=100_000), "surname": surnames})
    assert len(draw(Cart, records).records.merge(records)) / 4000 < 0.03
