"""Linking fields, and the `column:kind` notation that names them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, cast, get_args

from fdrbench.core.errors import InputError, raise_together

Kind = Literal["exact", "name", "number", "date", "identifier", "postcode", "text", "coordinates", "measurement"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Field:
    """A column to link on, and how its values are compared.

    Attributes
    ----------
    name : str
        The column.
    kind : str, default "exact"
        exact, name, number, date, identifier, postcode, text, coordinates or measurement.

    Examples
    --------
    >>> import fdrbench
    >>> str(fdrbench.Field("surname", "name"))
    'surname:name'
    """

    name: str
    kind: Kind = "exact"

    def __str__(self) -> str:
        return self.name if self.kind == "exact" else f"{self.name}:{self.kind}"


FieldsLike = str | Sequence[str | Field] | Mapping[str, str | None]


def parse_fields(fields: FieldsLike) -> tuple[Field, ...]:
    """Read fields from a list, from one comma-separated string, or from a kind for each column.

    >>> parse_fields("sex, surname:name")
    (Field(name='sex', kind='exact'), Field(name='surname', kind='name'))
    """
    if isinstance(fields, Mapping):
        if unknown := [kind for kind in fields.values() if kind not in (None, *KINDS)]:
            raise InputError(
                f"Unknown kind {unknown[0]!r}; choose from {', '.join(KINDS)}. Write two names as in_a=in_b."
            )
        fields = [Field(name, cast(Kind, kind or "exact")) for name, kind in fields.items()]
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
