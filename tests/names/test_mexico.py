from itertools import product

import numpy as np
import pandas as pd
import pytest
from fdrbench_adapters.fs import FellegiSunter

import fdrbench
from fdrbench.core.fields import Field, parse_fields
from fdrbench.inputs.load import load_files
from fdrbench.matching.levels import CLOSE, DIFFERENT, EQUAL
from fdrbench.names.method import MexicanComparer, fit_agreements

# Table 2 of Quezada-Sánchez and others (2022): m, u, and the weights of agreement and disagreement.
TABLE_2 = {
    "name": (0.909, 0.361, 1.33, -2.81),
    "paternal": (0.984, 0.492, 1.00, -4.96),
    "maternal": (0.959, 0.338, 1.51, -4.03),
    "year": (0.807, 0.019, 5.40, -2.35),
    "sex": (0.956, 0.854, 0.16, -1.73),
    "state": (0.998, 0.064, 3.96, -9.15),
    "municipality": (0.851, 0.012, 6.10, -2.73),
}
M, U, AGREEING, DISAGREEING = np.array(list(TABLE_2.values())).T
PATTERNS = np.array(list(product([True, False], repeat=7)))
CHANCES = 0.025 * np.where(PATTERNS, M, 1 - M).prod(axis=1) + 0.975 * np.where(PATTERNS, U, 1 - U).prod(axis=1)
PRESET = {"preset": "mexico"}


def fit(counts):
    start = np.array([0.2, 0.2, 0.2, 0.2, 0.5, 0.2, 0.2])
    return fit_agreements(tuple(map(Field, TABLE_2)), PATTERNS, counts, start, 0.112)


def test_the_weights_of_table_2_follow_from_its_m_and_u():
    weights = np.array([level["weight"] for level in fit(508_794 * CHANCES).describe()["levels"]]).reshape(7, 2).T
    # The table rounds m and u to three decimals, which moves a weight most where one of them is near 0 or 1.
    for found, printed, m, u in ((weights[0], AGREEING, M, U), (weights[1], DISAGREEING, 1 - M, 1 - U)):
        np.testing.assert_allclose(found, np.log2(m / u), atol=0.01)
        assert (np.log2((m - 0.0005) / (u + 0.0005)) - 0.005 <= printed).all()
        assert (np.log2((m + 0.0005) / (u - 0.0005)) + 0.005 >= printed).all()


def test_em_recovers_table_2_from_patterns_drawn_from_it():
    model = fit(np.random.default_rng(0).multinomial(508_794, CHANCES).astype(float))
    assert model.converged and model.iterations < 40
    np.testing.assert_allclose(model.m[:, EQUAL], M, atol=0.01)
    np.testing.assert_allclose(model.u[:, EQUAL], U, atol=0.002)
    assert model.describe()["p"] == pytest.approx(0.025, abs=0.001)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (("Maximiliano", "Villanueva", "Ruiz", 1951), (EQUAL, EQUAL, EQUAL, CLOSE)),
        # One edit in ten letters agrees, and one in four does not.
        (("Pedro", "Villanuevo", "Ruis", 1952), (DIFFERENT, CLOSE, DIFFERENT, DIFFERENT)),
        (("Pedro", "Villanuvea", "Ruiz", 1949), (DIFFERENT, DIFFERENT, EQUAL, CLOSE)),
        # The full names share 26 of 28 bigrams, so every part agrees.
        (("Maximiliano", "Villanueva", "Ruis", 1950), (EQUAL, EQUAL, CLOSE, EQUAL)),
        (("Maximiliano", "Ruiz", "Villanueva", 1950), (EQUAL, CLOSE, CLOSE, EQUAL)),
        (("Maximiliano Villanueva", "Ruiz", None, 1950), (CLOSE, CLOSE, CLOSE, EQUAL)),
    ],
)
def test_agreement(other, expected):
    fields = parse_fields("given:name,paternal:name,maternal:name,year:number")
    rows = ("Maximiliano", "Villanueva", "Ruiz", 1950), other
    a, b = (pd.DataFrame([row], columns=[field.name for field in fields]) for row in rows)
    comparer, first = MexicanComparer(a, fields), np.array([0])
    assert tuple(comparer.levels((comparer.rows.codes, comparer.rows_of(b).codes), (first, first))[0]) == expected


def test_the_preset_sums_the_weights_of_its_blocked_pairs():
    simulated = fdrbench.simulate("mexico", size_a=6000, size_b=2000, power=0.002)
    files, truth = load_files(simulated.a, simulated.b, simulated.fields, "id")
    linker = FellegiSunter(files.fields, PRESET | {"min_probability": 0})
    links, model = linker(files.a, files.b), linker.describe()
    weights = np.array([level["weight"] for level in model["levels"]]).reshape(7, 2)
    assert len(links) == model["pairs"] and not linker.one_to_one
    assert np.isin(links["weight"].round(6), np.where(PATTERNS, *weights.T).sum(axis=1).round(6)).all()
    true = truth.holds(links["a_row"].to_numpy(), links["b_row"].to_numpy())
    assert 0.92 < true.sum() / len(truth) < 0.99
    assert true[links["weight"] >= 7.9].mean() > 0.9


def test_the_preset_needs_names():
    with pytest.raises(fdrbench.InputError, match="needs a name field"):
        FellegiSunter([Field("sex")], PRESET)


def test_records_that_cleaning_leaves_without_a_name_are_counted_and_not_linked():
    a = pd.DataFrame({"given": ["Ma. Gpe.", "RN", "RN"], "surname": ["Hdez.", "Ruiz", "Ruiz"]})
    b = pd.DataFrame({"given": ["XX", "María Guadalupe"], "surname": ["Ruiz", "Hernández"]})
    linker = FellegiSunter(parse_fields("given:name,surname:name"), PRESET)
    assert linker(a, b)[["a_row", "b_row"]].to_numpy().tolist() == [[0, 1]]
    assert (linker.describe()["a_without_name"], linker.describe()["b_without_name"]) == (2, 1)
