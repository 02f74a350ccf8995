"""The data sets of the generated suite, which is for finding causes. It also has cuts of SHIW and FEBRL4."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from real_data import SHIW_AREAS, SHIW_FIELDS, febrl, shiw

import fdrbench

_DEPENDENT_FIELDS = ["NASCREG", "ACOM5", "PAR", "NCOMP", "QUALP3"]


@dataclass(frozen=True)
class DataSet:
    """`load` returns A, B, the fields and the truth column. `part` names the run that it belongs to."""

    name: str
    family: str
    part: str
    load: Callable
    #: Its own linkers, if it does not meet the usual ones, and the column that groups a person's rows.
    linkers: list[str] | None = None
    person: str | None = None


def _shiw(part, place, fields, kept=1):
    """The first `fields` of SHIW's fields. Of the people in both surveys, a share `kept` stay in the earlier one."""
    where = {} if place == "full" else {"AREA3": SHIW_AREAS[place]} if place in SHIW_AREAS else {"IREG": place}
    level = "full" if place == "full" else "area" if place in SHIW_AREAS else "region"

    def load():
        a, b = shiw(**where)
        stays = ~b["ID"].isin(a["ID"]) | (np.random.default_rng(0).random(len(b)) < kept)
        return a, b[stays], (SHIW_FIELDS + _DEPENDENT_FIELDS)[:fields], "ID"

    name = f"shiw-{place}-{fields}" + f"-kept-{kept}" * (kept < 1)
    return DataSet(name, "SHIW, hard" if kept < 1 or fields > 7 else f"SHIW {level}", part, load)


def _febrl(part, number, fields, overlap):
    return DataSet(f"febrl-{number}", "FEBRL4", part, lambda: (*febrl(overlap, number), fields.split(","), "id"))


def _simulated(part, seed, preset, size_a, size_b, **settings):
    def load():
        files = fdrbench.simulate(preset, size_a=size_a, size_b=size_b, seed=seed, **settings)
        return files.a, files.b, files.fields, "id"

    return DataSet(f"{preset}-{seed}", f"simulated {preset}", part, load)


DEVELOPMENT = [
    *(_shiw("development", place, 5) for place in ("north", 1, 5, 9, 15, 19)),
    *(_shiw("development", place, 7) for place in ("centre", "south", 3, 16)),
    *(_shiw("development", "north", fields, kept) for fields, kept in ((10, 1), (7, 0.2), (5, 0.3), (9, 0.1))),
    *(_shiw("development", 15, fields, kept) for fields, kept in ((9, 1), (7, 0.4))),
    _febrl("development", 1, "given_name:name,surname:name,state", 0.5),
    _febrl("development", 2, "surname:name,street_number,state", 0.7),
    _febrl("development", 3, "given_name:name,postcode", 0.3),
    _febrl("development", 4, "given_name:name,surname:name,postcode,date_of_birth", 0.6),
    _simulated("development", 1, "weak", 4000, 5000),
    _simulated("development", 2, "weak", 8000, 9000, overlap=0.9, power=2.5, dependence=0.6),
    _simulated("development", 3, "weak", 3000, 15_000, overlap=0.4, power=2, drift=0.6, selection=0.5),
    _simulated("development", 4, "weak", 300, 400, power=0.5),
    _simulated("development", 16, "weak", 3000, 3000, overlap=0.05, power=0.4, dependence=0.8),
    _simulated("development", 17, "weak", 5000, 6000, overlap=0.2, power=1.5, dependence=0.85),
    _simulated("development", 18, "weak", 4000, 4500, overlap=0.9, dependence=0.85),
    _simulated("development", 5, "names", 8000, 10_000, overlap=0.5, power=0.1, errors=0.06),
    _simulated("development", 6, "names", 12_000, 12_000, overlap=0.85, power=0.05, errors=0.1, missing=0.05),
    _simulated("development", 7, "names", 20_000, 25_000, households=0.5, twins=0.01, moves=0.15),
    _simulated("development", 8, "names", 10_000, 14_000, power=0.2, duplicates=0.05),
    _simulated("development", 9, "names", 60_000, 80_000, overlap=0.7, errors=0.02),
    _simulated("development", 10, "names", 5000, 20_000, overlap=0.2, power=0.2, dependence=0.8, selection=0.6),
    _simulated("development", 11, "nltcs", 10_000, 12_000, overlap=0.7),
    _simulated("development", 12, "nltcs", 15_000, 9000, overlap=0.4, drift=0.7, errors=0.02),
    _simulated("development", 13, "nltcs", 6000, 7000, overlap=0.95, power=0.3, errors=0.08),
    _simulated("development", 14, "perinatal", 15_000, 20_000, overlap=0.5, moves=0.2),
    _simulated("development", 15, "perinatal", 8000, 8000, overlap=0.8, power=0.1, dependence=0.7, selection=0.7),
]

REPORTING = [
    *(_shiw("reporting", place, 5) for place in ("full", "centre", "south", 3, 8, 12, 16, 18, 20)),
    *(_shiw("reporting", place, 7) for place in ("full", "north", 9, 15)),
    *(_shiw("reporting", "south", fields, kept) for fields, kept in ((10, 1), (7, 0.15), (5, 0.4))),
    _shiw("reporting", "centre", 9, 0.3),
    _febrl("reporting", 5, "given_name:name,surname:name", 0.6),
    _febrl("reporting", 6, "given_name:name,street_number,state", 0.4),
    _febrl("reporting", 7, "surname:name,suburb:name,state", 0.5),
    _febrl("reporting", 8, "postcode,street_number,state", 0.8),
    _simulated("reporting", 21, "weak", 6000, 6500, overlap=0.5, power=1.5, errors=0.02),
    _simulated("reporting", 22, "weak", 10_000, 12_000, overlap=0.85, power=3, missing=0.04),
    _simulated("reporting", 23, "weak", 12_000, 4000, overlap=0.7, power=2, dependence=0.7, selection=0.6),
    _simulated("reporting", 24, "weak", 300, 300, overlap=0.4, power=0.4),
    _simulated("reporting", 35, "weak", 4000, 7000, overlap=0.1, dependence=0.75),
    _simulated("reporting", 25, "names", 10_000, 15_000, overlap=0.3, power=0.08, drift=0.5),
    _simulated("reporting", 26, "names", 15_000, 16_000, overlap=0.9, power=0.04, errors=0.08),
    _simulated("reporting", 27, "names", 25_000, 30_000, power=0.5, households=0.4, twins=0.015, errors=0.06),
    _simulated("reporting", 28, "names", 12_000, 12_000, overlap=0.5, power=0.1, duplicates=0.03, missing=0.03),
    _simulated("reporting", 29, "names", 150_000, 200_000, power=2, errors=0.03),
    _simulated("reporting", 30, "nltcs", 20_000, 20_000, overlap=0.5, dependence=0.2),
    _simulated("reporting", 31, "nltcs", 4000, 16_000, overlap=0.8, drift=0.5, selection=0.4, moves=0.1),
    _simulated("reporting", 32, "nltcs", 1000, 1500, overlap=0.6, power=0.1),
    _simulated("reporting", 33, "perinatal", 40_000, 50_000, overlap=0.4, errors=0.06),
    _simulated("reporting", 34, "perinatal", 9000, 11_000, overlap=0.7, power=0.15, moves=0.3, twins=0.02),
]

#: The data sets that wrapped tools and other synthesisers meet, and those for the slowest of them.
SMALL = ["shiw-8-5", "shiw-9-7", "febrl-6", "febrl-7", "nltcs-32"]
SMALLEST = ["shiw-8-5", "shiw-20-5", "nltcs-32"]
