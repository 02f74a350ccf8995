"""The suite's linkers. The rules are plain functions, so that they share nothing with the estimator."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

_COMMONEST_GRAM = 0.05


def _join(a, b, columns, unique):
    sides = [file[columns].dropna().reset_index(names=row) for file, row in ((a, "a_row"), (b, "b_row"))]
    left, right = (side.drop_duplicates(columns, keep=False) for side in sides) if unique else sides
    return left.merge(right, on=columns)[["a_row", "b_row"]]


def exact_join(a, b):
    """Every pair that is equal on all fields."""
    return _join(a, b, list(a), unique=False).assign(probability=1.0)


def unique_match(a, b):
    """Pairs that are equal on all fields, where no other record is."""
    return _join(a, b, list(a), unique=True).assign(probability=1.0)


def stepwise(a, b):
    """Unique matches on all fields and then, among the records left, on all but one."""
    columns = sorted(a, key=lambda column: (a[column].nunique(), column))
    rules = [columns] + [[other for other in columns if other != column] for column in columns if len(columns) > 1]
    steps = []
    for rule, score in zip(rules, np.linspace(1, 0.5, len(rules)), strict=True):
        steps.append(_join(a, b, rule, unique=True).assign(probability=score))
        a, b = a.drop(steps[-1]["a_row"]), b.drop(steps[-1]["b_row"])
    return pd.concat(steps)


def cascade(a, b):
    """The national number first, then birth date and postcode, then both names."""
    rules = {1.0: ["number"], 0.7: ["birth_date", "postcode"], 0.3: ["given_name", "surname"]}
    steps = []
    for score, rule in rules.items():
        steps.append(_join(a, b, rule, unique=False).assign(probability=score))
        a, b = a.drop(steps[-1]["a_row"]), b.drop(steps[-1]["b_row"])
    return pd.concat(steps)


def first_two_fields(a, b):
    return _join(a, b, list(a)[:2], unique=False).assign(probability=1.0)


def nearest_text(a, b):
    """Each record's nearest, by the letter trigrams of all its fields. It shares no comparison with the estimator."""
    texts = [file.astype("string").fillna("").astype(object).add(" ").sum(axis=1) for file in (a, b)]
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), max_df=_COMMONEST_GRAM).fit(pd.concat(texts))
    left, right = (grams.transform(text).astype(np.float32) for text in texts)
    blocks = ((left[start : start + 1000] @ right.T).toarray() for start in range(0, len(a), 1000))
    b_row, cosine = np.hstack([(block.argmax(axis=1), block.max(axis=1)) for block in blocks])
    return pd.DataFrame({"a_row": np.arange(len(a)), "b_row": b_row, "probability": cosine.round(5).clip(max=1)})


#: Each linker's type, and its arguments for `estimate`.
LINKERS = {
    "fs many-to-many": ("many-to-many", {"linker": "fs", "one_to_one": False}),
    "fs": ("one-to-one", {"linker": "fs"}),
    "bipartite": ("bipartite", {"linker": "bipartite"}),
    "exact join": ("rules", {"linker": exact_join}),
    "unique match": ("rules", {"linker": unique_match}),
    "stepwise": ("rules", {"linker": stepwise}),
}

#: These meet only the shapes that call for them.
FOR_SHAPES = {
    "fs many-to-one": ("many-to-one", {"linker": "fs", "assignment": "many-to-one"}),
    "cascade": ("rules", {"linker": cascade}),
    "first two fields": ("rules", {"linker": first_two_fields}),
}

#: These take seconds for each linkage, so they get one repeat.
WRAPPED = {
    "nearest text": ("text", {"linker": nearest_text, "one_to_one": True, "repeats": 1}),
    "splink": ("splink", {"linker": "splink", "repeats": 1}),
    "recordlinkage": (
        "recordlinkage",
        {"linker": "recordlinkage", "linker_options": {"min_probability": 0.1}, "repeats": 1},
    ),
}

#: These take up to a minute for each linkage of small files, even with FlexRL's chains cut to a sixth.
_SHORT_CHAINS = {"iterations": 10, "burn_in": 5, "gibbs_iterations": 10, "gibbs_burn_in": 5}
R_PACKAGES = {
    "fastLink": ("fastLink", {"linker": "fastlink"}),
    "BRL": ("BRL", {"linker": "brl"}),
    "FlexRL": ("FlexRL", {"linker": "flexrl", "linker_options": _SHORT_CHAINS}),
}
