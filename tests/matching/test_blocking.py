import jellyfish
import numpy as np
import pandas as pd
import pytest

import fdrbench
from fdrbench.core.fields import parse_fields
from fdrbench.matching.blocking import Blocker
from fdrbench.matching.comparer import Comparer
from fdrbench.matching.grams import Grams
from fdrbench.matching.rules import parse_rules

FIELDS = parse_fields("given_name:name,surname:name,sex,town")


@pytest.fixture(scope="module")
def crossed():
    """A blocker for two small files, and every pair's values side by side."""
    files = fdrbench.simulate("names", size_a=60, size_b=80, power=0.01, errors=0.3, missing=0.1)
    comparer = Comparer(files.a, FIELDS)
    codes = [rows.codes[rows.of_record] for rows in (comparer.rows, comparer.rows_of(files.b))]
    a, b = (
        file.assign(row=file.index, full=(file["given_name"] + " " + file["surname"]).str.lower())
        for file in (files.a, files.b)
    )
    return Blocker(comparer.vocabularies, *codes), b.merge(a, how="cross", suffixes=("_b", "_a"))


def equal(pairs, column, code=str):
    a, b = (pairs[f"{column}_{side}"].map(code, na_action="ignore") for side in "ab")
    return ((a == b) & a.notna()).to_numpy(bool)


def overlap(pairs):
    texts, rows = np.append(pairs["full_a"].fillna(""), pairs["full_b"].fillna("")), np.arange(len(pairs))
    return Grams.of(texts, 3).overlap(rows, rows + len(rows))


RULES = {
    "sex+town": lambda pairs: equal(pairs, "sex") & equal(pairs, "town"),
    "soundex:surname+sex": lambda pairs: equal(pairs, "surname", jellyfish.soundex) & equal(pairs, "sex"),
    "nysiis": lambda pairs: equal(pairs, "full", lambda name: jellyfish.nysiis(name.replace(" ", ""))[:6]),
    "trigram": lambda pairs: overlap(pairs) >= 0.825,
    "trigram:0.6+town": lambda pairs: (overlap(pairs) >= 0.6) & equal(pairs, "town"),
    "trigram:0.7,surname,town": lambda pairs: (overlap(pairs) >= 0.7) | equal(pairs, "surname") | equal(pairs, "town"),
}


@pytest.mark.parametrize("text", RULES)
def test_rules_give_the_pairs_that_brute_force_gives(crossed, text):
    blocker, pairs = crossed
    rules, expected = parse_rules([rule.split("+") for rule in text.split(",")], FIELDS), RULES[text](pairs)
    rows = pairs[["row_a", "row_b"]].to_numpy().T
    assert 0 < blocker.count(rules) == expected.sum()
    np.testing.assert_array_equal(blocker.pairs(rules), rows[:, expected])
    np.testing.assert_array_equal(blocker.passes(rules, *rows), expected)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("surnme", "not a linking field; choose from given_name, surname"),
        ("soundex:town", "needs a name field"),
        ("trigram:82.5", "from 0.5 to 1"),
        ("trigram:high", "from 0.5 to 1"),
    ],
)
def test_bad_rules_are_explained(rule, message):
    with pytest.raises(fdrbench.InputError, match=message):
        parse_rules([[rule]], FIELDS)


@pytest.mark.parametrize(("rule", "remedy"), [("town", "add a field"), ("trigram", "raise the trigram cut-off")])
def test_one_huge_block_is_refused_with_the_remedy(rule, remedy):
    file = pd.DataFrame({"code": np.arange(50_000), "town": "Leon", "name": "Ana Lopez"})
    with pytest.raises(fdrbench.InputError, match=f"2,500,000,000 pairs, past the limit.*{remedy}"):
        fdrbench.link(file, file, "code,town,name:name", linker_options={"blocking": rule})


def test_too_many_identical_records_are_refused():
    file = pd.DataFrame({"town": ["Leon"] * 50_000})
    with pytest.raises(fdrbench.InputError, match="add a field that tells them apart"):
        fdrbench.link(file, file, "town", linker_options={"min_probability": 0})
