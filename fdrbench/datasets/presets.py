"""The shapes of file that the simulator can make."""

from dataclasses import dataclass
from typing import Literal

from fdrbench.core.fields import Kind

Trait = Literal["age", "place", "status", "none"]


@dataclass(frozen=True)
class Attribute:
    """One simulated column."""

    name: str
    kind: Kind
    #: How many values it has at a discriminating power of 1, and the Zipf exponent of their frequencies.
    values: int
    skew: float = 0.0
    #: The hidden trait that it depends on. Columns on the same or related traits depend on each other.
    trait: Trait = "none"
    #: Whether values follow the trait in order, as years do, or each group has its own favourite values.
    ordered: bool = False
    shared_by: Literal["household", "twins", "nobody"] = "nobody"
    moves: bool = False
    #: The first year, for years and dates.
    origin: int = 1


_SEX = Attribute("sex", "exact", 2)

PRESETS: dict[str, tuple[Attribute, ...]] = {
    "weak": (
        Attribute("birth_year", "exact", 85, trait="age", ordered=True, shared_by="twins", origin=1925),
        _SEX,
        Attribute("education", "exact", 6, 0.5, "status", ordered=True),
        Attribute("marital_status", "exact", 4, 0.9, "age", ordered=True),
        Attribute("region", "exact", 20, 0.6, "place", shared_by="household", moves=True),
        Attribute("occupation", "exact", 9, 0.7, "status"),
    ),
    "names": (
        Attribute("given_name", "name", 1500, 0.95, "age"),
        Attribute("surname", "name", 12_000, 0.85, "place", shared_by="household"),
        Attribute("birth_year", "number", 85, trait="age", ordered=True, shared_by="twins", origin=1925),
        _SEX,
        Attribute("town", "exact", 60, 1.0, "place", shared_by="household", moves=True),
    ),
    "nltcs": (
        Attribute("birth_date", "date", 9000, trait="age", ordered=True, shared_by="twins", origin=1895),
        _SEX,
        Attribute("state", "exact", 50, 0.8, "place", shared_by="household", moves=True),
    ),
    "registry": (
        Attribute("given_name", "name", 600, 1.0, "age"),
        Attribute("surname", "name", 3000, 0.95, "place", shared_by="household"),
        Attribute("birth_date", "date", 12_000, trait="age", ordered=True, shared_by="twins", origin=1925),
        _SEX,
        Attribute("postcode", "exact", 1500, 0.5, "place", shared_by="household", moves=True, origin=10_000),
    ),
    "perinatal": (
        Attribute("postcode", "exact", 400, 0.5, "place", shared_by="household", moves=True),
        Attribute("mother_born", "date", 7000, trait="age", ordered=True, shared_by="twins", origin=1965),
        Attribute("delivery", "date", 1500, trait="status", ordered=True, origin=2005),
    ),
}
