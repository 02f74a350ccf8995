"""The shapes that registries have, on simulated people and on real names and birth dates."""

from functools import partial

import numpy as np
import pandas as pd
import real_data

import fdrbench
from accuracy.datasets import DataSet
from accuracy.sources import files_of
from fdrbench.core.fields import parse_fields
from fdrbench.datasets.scenario import Scenario
from fdrbench.datasets.shapes import Roles, reshaped

SEEDS, _SIZE = range(10), 5000
_USUAL = ["fs", "fs many-to-many", "stepwise"]
_REPEATED = ["fs", "fs many-to-many", "fs many-to-one"]

#: Each shape's settings for the simulator, its linkers, and the column that groups a person's rows.
SHAPES = {
    "rows in A": ({"rows_a": 2.5}, _REPEATED, None),
    "rows in both": ({"rows_a": 2, "rows_b": 3}, _REPEATED, None),
    "rows with a key": ({"rows_a": 2, "rows_b": 3}, _REPEATED, "id"),
    "identifiers": ({"identifiers": 0.7}, ["fs", "cascade"], None),
    "placeholders": ({"placeholders": 0.015}, ["fs", "exact join", "first two fields"], None),
    "relatives": ({"relatives": 0.25}, _USUAL, None),
    "successors": ({"successors": 0.5}, _USUAL, None),
    "partial dates": ({"partial_dates": 0.3}, _USUAL, None),
    "coordinates": ({"coordinates": True}, _USUAL[:2], None),
}


def _simulated(settings, seed):
    files = fdrbench.simulate("registry", size_a=_SIZE, size_b=_SIZE + 1000, overlap=0.5, seed=seed, **settings)
    return files.a, files.b, files.fields, "id"


def _baseball():
    def born(file):
        parts = {part: file[f"birth_{part}"] for part in ("year", "month", "day")}
        return pd.to_datetime(pd.DataFrame(parts), errors="coerce")

    return [file.assign(birth_date=born(file)) for file in files_of("baseball")]


def _real(source, settings, seed):
    """Real names and birth dates, with their own errors. Postcodes are drawn, and a tenth of the people move."""
    rng, names = np.random.default_rng(seed), {"first_name": "given_name", "last_name": "surname"}
    a, b = real_data.thinned(*source(), 0.5, seed)
    people = rng.permutation(np.union1d(a["id"], b["id"]))[: 2 * _SIZE]
    homes = pd.Series(10_000 + (1500 * rng.random(len(people)) ** 2).astype(int), people)
    moved = homes.mask(rng.random(len(homes)) < 0.1, rng.permutation(homes))
    files = [
        file.loc[file["id"].isin(people), ["id", *names, "birth_date"]]
        .rename(columns=names)
        .assign(postcode=file["id"].map(codes), birth_date=pd.to_datetime(file["birth_date"]))
        .dropna(subset="postcode")
        for file, codes in ((a, homes), (b, moved))
    ]
    fields = parse_fields("given_name:name,surname:name,birth_date:date,postcode")
    return *reshaped(files, fields, Roles(["surname"], ["postcode"]), Scenario(**settings), rng), "id"


_SOURCES = {
    ("generated-shapes", "simulated"): _simulated,
    ("real-shapes", "baseball"): partial(_real, _baseball),
    ("real-shapes", "fifa"): partial(_real, partial(files_of, "fifa")),
}
SHAPED = [
    DataSet(f"{source}-{shape}-{seed}", shape, part, partial(load, settings, seed), linkers, person)
    for (part, source), load in _SOURCES.items()
    for shape, (settings, linkers, person) in SHAPES.items()
    for seed in SEEDS
]
