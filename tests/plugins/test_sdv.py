import numpy as np
import pandas as pd
import pytest

import fdrbench
from fdrbench.core.fields import parse_fields
from fdrbench.core.files import Files
from fdrbench.harness.decoys import DecoySource
from fdrbench.harness.settings import Settings
from fdrbench.plugins.registry import make_synthesiser


@pytest.fixture
def files(need):
    """Columns whose names make sdv reach for Faker, and a number and a date with gaps."""
    need("sdv")
    rng, size = np.random.default_rng(0), 200
    texts = {
        name: pd.Series(rng.choice([f"{name} {k}" for k in range(6)], size), dtype=object)
        for name in ("first_name", "city", "postcode", "state")
    }
    gaps = rng.random(size) < 0.2
    born = pd.Series(np.datetime64("1950-01-01", "s") + rng.integers(9000, size=size) * 86_400).mask(gaps)
    frame = pd.DataFrame(texts | {"height": np.where(gaps, np.nan, rng.integers(150, 200, size)), "born": born})
    return Files(frame, frame, parse_fields([*texts, "height:number", "born:date"]))


def draw(files, synthesiser, **options):
    return DecoySource(files, Settings(synthesiser=synthesiser, synthesiser_options=options, decoy_ratio=1)).draw(0)


def assert_real_values(decoys, files):
    assert (decoys.dtypes == files.b.dtypes).all()
    assert all(decoys[name].dropna().isin(files.b[name]).all() for name in decoys)
    assert 0 < decoys["height"].isna().mean() < 1


@pytest.mark.parametrize(("name", "options"), [("copula", {}), ("ctgan", {"epochs": 1})])
def test_no_value_is_invented_and_global_seeds_are_left_alone(files, name, options):
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    assert_real_values(draw(files, name, **options).records, files)
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


@pytest.mark.filterwarnings("ignore")
def test_the_users_object_keeps_its_parameters_and_constraints_but_not_faker(files):
    from sdv.cag import FixedCombinations
    from sdv.metadata import Metadata
    from sdv.single_table import GaussianCopulaSynthesizer

    files.b["state"] = files.b["city"].str.upper().astype(object)
    sdtypes = dict.fromkeys(files.b, "categorical") | {"first_name": "first_name", "postcode": "postcode"}
    columns = {name: {"sdtype": sdtype} for name, sdtype in (sdtypes | {"height": "numerical"}).items()}
    own = GaussianCopulaSynthesizer(
        Metadata.load_from_dict({"tables": {"people": {"columns": columns}}}), default_distribution="norm"
    )
    own.add_constraints([FixedCombinations(["city", "state"])])
    decoys = draw(files, own).records
    assert_real_values(decoys, files)
    assert (decoys["state"] == decoys["city"].str.upper()).all()
    assert not decoys.equals(draw(files, own, parameters={"default_distribution": "uniform"}).records)
    assert not own.get_info()["is_fit"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"model": "Absent"}, "has no 'Absent'"), ({"model": 3}, "single-table"), ({"parameters": {"x": 1}}, "no param")],
)
def test_options_are_checked_first(files, options, message):
    with pytest.raises(fdrbench.InputError, match=message):
        make_synthesiser("sdv", files.fields, options, 0)
