"""Hospital discharges (A) against deaths (B), with Spanish names and the errors made in writing them down."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Floats, Ints
from fdrbench.core.fields import Field
from fdrbench.datasets.population import Column, Population
from fdrbench.datasets.presets import Attribute
from fdrbench.datasets.recording import mistype, record
from fdrbench.datasets.scenario import Scenario
from fdrbench.matching.levels import fold

_NAMES = ("given_name", "paternal_surname", "maternal_surname")
FIELDS: tuple[Field, ...] = (
    *(Field(name, "name") for name in _NAMES),
    Field("birth_year", "number"),
    *map(Field, ("sex", "state", "municipality")),
)
#: Settings at which the preset `mexico` of `fs` scores near the paper's figures.
SETTINGS = {"overlap": 0.18, "errors": 0.07, "missing": 0.005, "moves": 0.17}
_EVENT_YEAR = 2014
_BIRTH_YEAR = Attribute("birth_year", "number", 95, trait="age", ordered=True, shared_by="twins", origin=1918)
_SEX = Attribute("sex", "exact", 2)
_STATE = Attribute("state", "exact", 32, 0.8, "place", ordered=True, shared_by="household")
_MUNICIPALITY = Attribute("municipality", "exact", 120, 1.5, shared_by="household")
_GIVEN_NAME = Attribute("given_name", "name", 15_000, trait="age")
_SURNAME = Attribute("surname", "name", 40_000, trait="place")

# The share of people whose name is not in Faker's lists, and how much more skewed than those lists the rest are.
_TAIL, _SHARPNESS = 0.15, 1.4
_TWO_GIVEN_NAMES = 0.35
_MOVES_BETWEEN_STATES = 0.03
_WRITTEN_WITH_ACCENTS = 0.1
# Clerks' habits, listed apart from the cleaning rules, which undo only some of them.
_MISSPELLINGS = (
    *(("V", "B"), ("B", "V"), ("Z", "S"), ("S", "Z"), ("C(?=[EI])", "S"), ("S(?=[EI])", "C"), ("LL", "Y"), ("Y", "I")),
    *(("^H", ""), ("^(?=[AEO])", "H"), ("J(?=[EI])", "G"), ("G(?=[EI])", "J"), ("RR", "R"), ("QU", "K"), ("O$", "A")),
    *(("EZ$", "E"), ("N(?=[BVP])", "M"), ("(?<=[AO])$", "S")),
)
_SHORT_FORMS = {
    "MARIA": "MA.",
    "JOSE": "J.",
    "GUADALUPE": "GPE.",
    "FRANCISCO": "FCO.",
    "HERNANDEZ": "HDEZ.",
    "GONZALEZ": "GLEZ.",
    "MARTINEZ": "MTZ.",
    "RODRIGUEZ": "RDZ.",
    "FERNANDEZ": "FDEZ.",
    "LOPEZ": "LPZ.",
    "SANCHEZ": "SCHZ.",
}
_PLACEHOLDERS = ("X", "XX", "SE IGNORA", "SIN DATO")


@dataclass(frozen=True)
class _People:
    """What is true of everyone. Arrays are by person."""

    population: Population
    scenario: Scenario
    rng: np.random.Generator

    def column(self, attribute: Attribute) -> Column:
        return Column(attribute, 1.0, self.scenario.dependence, self.rng)

    def names(self, attribute: Attribute, listed: str, draws: int) -> Array:
        """`draws` names for each person, from one of Faker's lists and a long tail."""
        count = max(2, round(attribute.values * self.scenario.power))
        column = Column(attribute, 1.0, self.scenario.dependence / 3, self.rng, _name_list(listed, count, self.rng))
        return column.values[[column.draw_for(self.population) for _ in range(draws)]]

    def homes(self) -> tuple[Ints, Ints]:
        """Municipality codes at discharge and at death. Their thousands are the state."""
        household = self.population.household
        states, places = self.column(_STATE), self.column(_MUNICIPALITY)
        state, new_state, place, new_place = (c.draw_for(self.population) + 1 for c in (states, states, places, places))
        lot = self.rng.random(len(household))[household]
        new_state = np.where(lot < self.scenario.moves * _MOVES_BETWEEN_STATES, new_state, state)
        return 1000 * state + place, 1000 * new_state + np.where(lot < self.scenario.moves, new_place, place)


def mexican_files(
    scenario: Scenario, population: Population, members: list[Ints], rng: np.random.Generator
) -> list[pd.DataFrame]:
    """The two files, given the person behind each of their records."""
    everyone = _People(population, scenario, rng)
    sexes, years = everyone.column(_SEX), everyone.column(_BIRTH_YEAR)
    sex, year = sexes.draw_for(population), years.values[years.draw_for(population)]
    men, women = (everyone.names(_GIVEN_NAME, f"first_names_{which}", 2) for which in ("male", "female"))
    given, second = np.where(sex == 0, men, women)
    both = (rng.random(len(sex)) < _TWO_GIVEN_NAMES) & (given != second)
    given[both] += " " + second[both]
    paternal, maternal = everyone.names(_SURNAME, "last_names", 2)
    names = np.stack([given, paternal[population.household], maternal[population.twin]])
    files = []
    for people, home in zip(members, everyone.homes(), strict=True):
        columns = {
            "id": people,
            **dict(zip(_NAMES, _write_names(names[:, people], scenario, rng), strict=True)),
            "birth_year": _misreport(year[people], scenario, rng),
            "sex": record(sexes, sex[people], population.traits["none"][people], scenario.errors / 4, 0, rng),
            "state": home[people] // 1000,
            "municipality": pd.Series(home[people], dtype="Int64").mask(rng.random(len(people)) < scenario.missing),
        }
        files.append(pd.DataFrame(columns))
    # Discharges record an age, so the year derived from it is one too late for those yet to have their birthday.
    age = (_EVENT_YEAR - files[0]["birth_year"] - rng.integers(2, size=len(files[0]))).clip(lower=0)
    return [files[0].assign(birth_year=_EVENT_YEAR - age, age=age, event_year=_EVENT_YEAR), files[1]]


def _name_list(listed: str, count: int, rng: np.random.Generator) -> tuple[Array, Floats]:
    """The `count` commonest names and their shares. The tail joins the halves of two listed names."""
    from faker.providers.person import es_CL, es_CO

    weights = pd.concat([pd.Series(dict(getattr(locale.Provider, listed))) for locale in (es_CL, es_CO)])
    weights = weights.groupby(level=0).sum().sort_values(ascending=False, kind="stable") ** _SHARPNESS
    common = weights.index.to_numpy(object)
    spliced = (one[: len(one) // 2 + 1] + other[len(other) // 2 :] for one, other in rng.choice(common, (2 * count, 2)))
    names = np.array(list(dict.fromkeys([*common, *spliced])), dtype=object)
    tail = 1 / np.arange(len(common), len(names))
    shares = np.append((1 - _TAIL) * weights / weights.sum(), _TAIL * tail / tail.sum())
    return np.array([name.upper() for name in names[:count]], dtype=object), shares[:count]


def _write_names(names: Array, scenario: Scenario, rng: np.random.Generator) -> Array:
    """Three rows of name parts, as one file records them."""
    codes, distinct = pd.factorize(names.ravel())
    plain = np.array([fold(name).upper() for name in distinct], dtype=object)[codes].reshape(names.shape)
    written = np.where(rng.random(names.shape[1]) < _WRITTEN_WITH_ACCENTS, names, plain)
    lot = rng.random(names.shape) / (scenario.errors or np.nan)
    slipped = lot < 1
    draws = rng.random((slipped.sum(), 4)).tolist()
    written[slipped] = [_slip(name, *draw) for name, draw in zip(plain[slipped], draws, strict=True)]
    part, person = np.nonzero((lot >= 1) & (lot < 1.04))
    written[part, person] = plain[part, rng.integers(names.shape[1], size=len(part))]
    swapped = rng.random(names.shape[1]) < scenario.errors / 20
    written[1:, swapped] = written[:0:-1, swapped]
    absent = rng.random(names.shape) < scenario.missing * np.array([[0.1], [0.1], [1]])
    written[absent] = rng.choice(np.array([*_PLACEHOLDERS, *[None] * 4], dtype=object), absent.sum())
    return written


def _slip(name: str, kind: float, how: float, where: float, which: float) -> str:
    """A name abbreviated, cut to one word, spelt as it sounds, or mistyped."""
    words = name.split()
    short = " ".join(_SHORT_FORMS.get(word, word) for word in words)
    if kind < 0.4 and short != name:
        return short
    if kind < 0.6 and len(words) > 1:
        return (words[0], words[1], f"{words[0]} {words[1][0]}.")[int(3 * how)]
    if kind < 0.8 and (habits := [habit for habit in _MISSPELLINGS if re.search(habit[0], name)]):
        return re.sub(*habits[int(how * len(habits))], name, count=1)
    return mistype(name, how, where, which).upper()


def _misreport(years: Ints, scenario: Scenario, rng: np.random.Generator) -> pd.Series:
    """Ages are often guessed, so years are wrong more often than names, and mostly by a few."""
    size = len(years)
    offset = rng.geometric(0.25, size) * rng.choice([-1, 1], size) * (rng.random(size) < 2.5 * scenario.errors)
    return pd.Series(np.minimum(years + offset, _EVENT_YEAR), dtype="Int64").mask(rng.random(size) < scenario.missing)
