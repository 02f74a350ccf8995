"""Give two labelled files, simulated or real, the shapes that registries have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.core.fields import Field
from fdrbench.datasets.recording import miswritten
from fdrbench.datasets.scenario import Scenario

_PLACEHOLDERS = {"O": "UNKNOWN", "M": np.datetime64("1900-01-01"), "i": 9999, "f": 9999}
# Homes lie this many degrees around their town's centre, and are geocoded to about 30 metres.
_TOWN_DEGREES, _GEOCODING_DEGREES, _TOWNS = 0.03, 0.0003, 40


@dataclass(frozen=True)
class Roles:
    """The columns that relatives share besides their address, and those of the address."""

    family: Sequence[str]
    address: Sequence[str]


def reshaped(
    files: Sequence[pd.DataFrame], fields: Sequence[Field], roles: Roles, scenario: Scenario, rng: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame, tuple[Field, ...]]:
    """A, B and their fields. Column `id` names the person. A shape that is not asked for draws no random numbers."""
    a, b = (file.reset_index(drop=True) for file in files)
    for share, columns in ((scenario.relatives, [*roles.family, *roles.address]), (scenario.successors, roles.address)):
        if share:
            b = _with_look_alikes(a, b, list(columns), share, rng)
    a, b = (
        _with_more_rows(file, rows, fields, scenario.errors, rng)
        for file, rows in ((a, scenario.rows_a), (b, scenario.rows_b))
    )
    both, shaped = pd.concat([a, b], ignore_index=True), list(fields)
    if scenario.coordinates:
        both[["lat", "lon"]] = _places(both[list(roles.address)], rng)
        shaped = [*(field for field in fields if field.name not in roles.address), Field("lat+lon", "coordinates")]
    if scenario.placeholders:
        unknown = rng.random(len(both)) < scenario.placeholders
        for field in fields:
            if both[field.name].nunique() > 2:
                both.loc[unknown, field.name] = _PLACEHOLDERS[both[field.name].dtype.kind]
    if scenario.partial_dates:
        for name in (field.name for field in fields if field.kind == "date"):
            lot, written = rng.random(len(both)) / scenario.partial_dates, both[name].dt.strftime("%Y-%m-%d")
            both[name] = written.mask(lot < 1, written.str[:7]).mask(lot < 0.5, written.str[:4])
    if scenario.identifiers:
        both["number"] = _numbers(both["id"], scenario, rng)
        shaped.insert(0, Field("number", "identifier"))
    return both[: len(a)].copy(), both[len(a) :].reset_index(drop=True), tuple(shaped)


def _with_look_alikes(
    a: pd.DataFrame, b: pd.DataFrame, columns: list[str], share: float, rng: np.random.Generator
) -> pd.DataFrame:
    """B, where some who are not in A take these columns from someone who is not in B."""
    in_a, in_b = (rng.permutation(np.flatnonzero(~one["id"].isin(other["id"]))) for one, other in ((a, b), (b, a)))
    count, b = round(share * min(len(in_a), len(in_b))), b.copy()
    for name in columns:
        b.loc[in_b[:count], name] = a[name].array.take(in_a[:count])
    return b


def _with_more_rows(
    file: pd.DataFrame, rows: float, fields: Sequence[Field], errors: float, rng: np.random.Generator
) -> pd.DataFrame:
    """Each record gains a geometric number of copies, with errors of their own."""
    if rows == 1:
        return file
    copies = file.loc[file.index.repeat(rng.geometric(1 / rows, len(file)) - 1)].reset_index(drop=True)
    copies = copies.assign(**{field.name: miswritten(copies[field.name], field.kind, errors, rng) for field in fields})
    return pd.concat([file, copies]).sample(frac=1, random_state=rng).reset_index(drop=True)


def _places(address: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Records with one address are at one place, but for the noise of geocoding."""
    home = address.groupby(list(address), dropna=False).ngroup().to_numpy()
    towns = rng.uniform((50, -4), (55, 1), (_TOWNS, 2))[rng.zipf(1.5, home.max() + 1) % _TOWNS]
    places = rng.normal(rng.normal(towns, _TOWN_DEGREES)[home], _GEOCODING_DEGREES).round(6)
    return pd.DataFrame(places).mask(address.isna().all(axis=1), axis=0)


def _numbers(people: pd.Series, scenario: Scenario, rng: np.random.Generator) -> pd.Series:
    """A national number of ten digits. Some are mistyped, and some are someone else's."""
    person = pd.factorize(people)[0]
    numbers = pd.Series(
        (10**9 + rng.choice(9 * 10**9, person.max() + 1, replace=False))[person].astype(str), dtype=object
    )
    return miswritten(numbers, "identifier", scenario.errors, rng).mask(rng.random(len(person)) >= scenario.identifiers)
