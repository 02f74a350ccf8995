"""Two labelled files, sampled from one simulated population."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Floats, Ints
from fdrbench.core.errors import InputError
from fdrbench.core.fields import Field
from fdrbench.core.glossary import documented
from fdrbench.core.seeds import generator
from fdrbench.core.validation import validated
from fdrbench.datasets import mexico
from fdrbench.datasets.population import Column, Population
from fdrbench.datasets.presets import PRESETS, Attribute
from fdrbench.datasets.recording import record
from fdrbench.datasets.scenario import Scenario
from fdrbench.datasets.shapes import Roles, reshaped


@dataclass(frozen=True)
class Simulation:
    """Two files, their linking fields, and the true pairs by row. Column `id` names the person.

    Attributes
    ----------
    a, b : DataFrame
        The files.
    fields : tuple of Field
        Their linking fields.
    truth : DataFrame
        `a_row` and `b_row` of each true pair.

    Examples
    --------
    >>> import fdrbench
    >>> list(fdrbench.simulate("nltcs", size_a=10, size_b=10).a)
    ['id', 'birth_date', 'sex', 'state']
    """

    a: pd.DataFrame
    b: pd.DataFrame
    fields: tuple[Field, ...]
    truth: pd.DataFrame


@documented
def simulate(preset: str = "names", **settings: Any) -> Simulation:
    """Generate two labelled files.

    Parameters
    ----------
    preset : {"names", "weak", "nltcs", "registry", "perinatal", "mexico"}
        The fields that the files have.
    settings : keyword arguments
        `size_a`, `size_b`, `seed`; `power`, which multiplies the number of values; the mean rows a person, `rows_a` and
        `rows_b`; `coordinates`; and the shares `overlap`, `errors`, `missing`, `moves`, `households`, `twins`,
        `duplicates`, `dependence`, `drift`, `selection`, `identifiers`, `placeholders`, `relatives`, `successors` and
        `partial_dates`.

    Returns
    -------
    Simulation
        With `a`, `b`, `fields` and `truth`.

    Examples
    --------
    >>> files = simulate("nltcs", size_a=100, size_b=200, overlap=0.5)
    >>> len(files.a), len(files.b), len(files.truth)
    (100, 200, 50)
    """
    if preset not in (*PRESETS, "mexico"):
        raise InputError(f"Unknown preset {preset!r}; choose from {', '.join(PRESETS)}, mexico.")
    scenario = validated(Scenario, (mexico.SETTINGS if preset == "mexico" else {}) | settings, "the simulator")
    rng = generator(scenario.seed, "simulation", preset)
    population, members = _sample_people(scenario, rng)
    if preset == "mexico":
        a, b = mexico.mexican_files(scenario, population, members, rng)
        fields, roles = mexico.FIELDS, Roles([mexico.FIELDS[1].name], ["state", "municipality"])
    else:
        a, b = _files(PRESETS[preset], scenario, population, members, rng)
        fields = tuple(Field(attribute.name, attribute.kind) for attribute in PRESETS[preset])
        shared = [attribute for attribute in PRESETS[preset] if attribute.shared_by == "household"]
        roles = Roles(*([each.name for each in shared if each.moves == moves] for moves in (False, True)))
    a, b, fields = reshaped((a, b), fields, roles, scenario, rng)
    truth = a[["id"]].reset_index(names="a_row").merge(b[["id"]].reset_index(names="b_row")).drop(columns="id")
    return Simulation(a, b, fields, truth)


def _files(
    attributes: tuple[Attribute, ...],
    scenario: Scenario,
    population: Population,
    members: list[Ints],
    rng: np.random.Generator,
) -> list[pd.DataFrame]:
    moved = rng.random(len(population.household))[population.household] < scenario.moves
    tables: list[dict[str, Any]] = [{"id": people} for people in members]
    for attribute in attributes:
        column = Column(attribute, scenario.power, scenario.dependence, rng)
        earlier = column.draw_for(population)
        later = np.where(moved, column.draw_for(population), earlier) if attribute.moves else earlier
        for table, people, codes in zip(tables, members, (later, earlier), strict=True):
            trait = population.traits[attribute.trait][people]
            table[attribute.name] = record(column, codes[people], trait, scenario.errors, scenario.missing, rng)
    return list(map(pd.DataFrame, tables))


def _sample_people(scenario: Scenario, rng: np.random.Generator) -> tuple[Population, list[Ints]]:
    """The population, and the person behind each record of A and of B."""
    repeated = min(round(scenario.size_b * scenario.duplicates), scenario.size_b // 2)
    in_a, in_b = scenario.size_a, scenario.size_b - repeated
    shared = round(scenario.overlap * min(in_a, in_b))
    size = in_a + in_b - shared
    population = Population.draw(size, scenario.households, scenario.twins, rng)

    def leaning(trait: str, strength: float) -> Floats:
        """People's pull towards a file: part trait and part luck, of which half is their household's."""
        own, home = rng.standard_normal((2, size))
        luck = (own + home[population.household]) / np.sqrt(2)
        return strength * population.traits[trait] + np.sqrt(1 - strength**2) * luck

    both, rest = np.split(np.argsort(leaning("status", scenario.selection)), [shared])
    only_a, only_b = np.split(rest[np.argsort(leaning("age", scenario.drift)[rest])], [in_a - shared])
    b = np.append(both, only_b)
    b = np.append(b, rng.choice(b, repeated, replace=False))
    return population, [rng.permutation(np.append(both, only_a)), rng.permutation(b)]
