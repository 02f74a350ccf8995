"""Linking fields, and the `column:kind` notation that names them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast, get_args

from fdrbench.errors import InputError, raise_together

Kind = Literal["exact", "name", "number", "date", "identifier", "postcode", "text", "coordinates", "measurement"]
KINDS: tuple[Kind, ...] = get_args(Kind)
#: A date that lacks its day, or its month too, is held as the period's first day and so many seconds.
NO_DAY, NO_MONTH = 1, 2
#: An impossible date, such as 1861-88-12, is held as its year's first day and this many seconds more than 8812.
MISTYPED = 10_000


@dataclass(frozen=True)
class Field:
    """A column to link on, and how its values are compared."""

    name: str
    kind: Kind = "exact"

    def __str__(self) -> str:
        return self.name if self.kind == "exact" else f"{self.name}:{self.kind}"


FieldsLike = str | Sequence[str | Field]


def parse_fields(fields: FieldsLike) -> tuple[Field, ...]:
    """Read fields from a list, or from one comma-separated string.

    >>> parse_fields("sex, surname:name")
    (Field(name='sex', kind='exact'), Field(name='surname', kind='name'))
    """
    items = [item for item in fields.split(",") if item.strip()] if isinstance(fields, str) else fields
    parsed = tuple(item if isinstance(item, Field) else _parse_field(str(item)) for item in items)
    if not parsed:
        raise InputError("No linking fields were given; name at least one column, as in sex,surname:name.")
    counts = Counter(field.name for field in parsed)
    raise_together([f"Field {name!r} is listed twice; keep one." for name, n in counts.items() if n > 1])
    return parsed


def _parse_field(text: str) -> Field:
    name, colon, kind = text.rpartition(":")
    if colon and kind.strip() in KINDS:
        return Field(name.strip(), cast(Kind, kind.strip()))
    # A colon may belong to the column's name. If it was a mistyped kind, the column lookup says so.
    return Field(text.strip())
