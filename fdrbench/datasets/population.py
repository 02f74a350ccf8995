"""Simulated people, drawn from hidden Gaussian traits. No synthesiser uses this kind of model."""

from dataclasses import dataclass

import numpy as np

from fdrbench.core.arrays import Array, Floats, Ints
from fdrbench.datasets.presets import Attribute

_GROUPS = 6
_ONSETS = [*"bcdfghjklmnprstvwyz", "br", "ch", "gr", "sh", "st"]
_VOWELS = ["a", "a", "e", "e", "i", "o", "o", "u", "ai", "ee"]
_CODAS = ["", "", "", "", "l", "n", "r", "s", "m", "ck"]


@dataclass(frozen=True)
class Population:
    """Each person's hidden traits, their household's first person, and their elder twin or themselves."""

    traits: dict[str, Floats]
    household: Ints
    twin: Ints

    @classmethod
    def draw(cls, size: int, households: float, twins: float, rng: np.random.Generator) -> Population:
        people, lot = np.arange(size), rng.random(size)
        household = np.maximum.accumulate(np.where(lot < max(households, twins), 0, people))
        twin = np.maximum.accumulate(np.where(lot < twins, 0, people))
        age, place, status, none = rng.standard_normal((4, size))
        age, place = age[twin], place[household]
        status = 0.6 * age + 0.4 * place + np.sqrt(0.48) * status
        return cls({"age": age, "place": place, "status": status, "none": none}, household, twin)


class Column:
    """One attribute's possible values, and how people come by them."""

    def __init__(
        self,
        attribute: Attribute,
        power: float,
        dependence: float,
        rng: np.random.Generator,
        listed: tuple[Array, Floats] | None = None,
    ) -> None:
        """`listed` gives the values and their shares, commonest first. Without it they are invented."""
        self.attribute, self._rng = attribute, rng
        self._dependence = 0.0 if attribute.trait == "none" else dependence
        shares = listed[1] if listed else _shares(attribute, power)
        count = len(shares)
        self._cumulative = np.cumsum(shares / shares.sum())
        self._favourites = np.argsort(np.log(np.arange(count) + 2) + rng.normal(0, 2.5, (_GROUPS, count)))
        self.values: Array = attribute.origin + np.arange(count)
        if attribute.kind == "name":
            self.values = listed[0] if listed else _invent_names(count, rng)
        elif attribute.kind == "date":
            self.values = np.datetime64(f"{attribute.origin}-01-01") + np.arange(count)

    def draw(self, trait: Floats) -> Ints:
        """Positions in `values`, for people with this trait."""
        from scipy.special import ndtr

        rng, dependence = self._rng, self._dependence
        if self.attribute.ordered:
            score = np.sqrt(dependence) * trait + np.sqrt(1 - dependence) * rng.standard_normal(len(trait))
            return np.searchsorted(self._cumulative[:-1], ndtr(score))
        rank = np.searchsorted(self._cumulative[:-1], rng.random(len(trait)))
        group = np.minimum(ndtr(trait) * _GROUPS, _GROUPS - 1).astype(np.int64)
        return np.where(rng.random(len(trait)) < dependence, self._favourites[group, rank], rank)

    def draw_for(self, population: Population) -> Ints:
        drawn = self.draw(population.traits[self.attribute.trait])
        sharer = {"household": population.household, "twins": population.twin}.get(self.attribute.shared_by)
        return drawn if sharer is None else drawn[sharer]


def _shares(attribute: Attribute, power: float) -> Floats:
    count = attribute.values if attribute.values == 2 else max(2, round(attribute.values * power))
    if attribute.ordered and not attribute.skew:
        return np.sin(np.linspace(0.25, np.pi - 0.25, count))
    return (np.arange(count) + 2.0) ** -attribute.skew


def _invent_names(count: int, rng: np.random.Generator) -> Array:
    names: dict[str, None] = {}
    while len(names) < count:
        syllables = np.sum([rng.choice(np.array(part, object), (3, count)) for part in (_ONSETS, _VOWELS, _CODAS)], 0)
        syllables[2, rng.random(count) < 0.7] = ""
        names.update(dict.fromkeys(map(str.capitalize, syllables.sum(axis=0))))
    return np.array(list(names)[:count], dtype=object)
