"""What users may need to say about their files."""

import pydantic

from fdrbench.errors import InputError

LABELS = ("File A", "File B")
_CHOICES = {"date_format": ("dmy", "mdy", "excel"), "decimal": (".", ",")}
_PER_FILE = ("encoding", "sheet", *_CHOICES)


class Reading(pydantic.BaseModel, extra="forbid", frozen=True, coerce_numbers_to_str=True):
    """How to read the two files and their labels. Where the files differ, write an option as "for A=for B".

    >>> Reading(encoding="utf-8=cp1252").per_file()[1].encoding
    'cp1252'
    """

    #: The encoding of text files. The other formats state their own.
    encoding: str = "utf-8"
    #: A workbook's sheet, by name or by number from 1.
    sheet: str | None = None
    #: Values that mean missing in every field, as "-9", or in one column, as "education:9".
    missing: tuple[str, ...] = ()
    #: "dmy" or "mdy" for dates such as 01/02/1980, or "excel" for Excel's day numbers.
    date_format: str | None = None
    #: The decimal mark, for numbers such as 1,234.
    decimal: str | None = None
    #: The column of record ids that the links should carry.
    ids: str | None = None
    #: A table of true pairs covers only some records. Pairs of two other records are then not scored.
    partial_labels: bool = False

    def per_file(self) -> tuple["Reading", "Reading"]:
        """The options for A, and those for B."""
        given = {name: both_sides(value) for name in _PER_FILE if (value := getattr(self, name))}
        a, b = (self.model_copy(update={name: pair[side] or None for name, pair in given.items()}) for side in (0, 1))
        return a, b

    @pydantic.field_validator("missing", mode="before")
    @classmethod
    def _split(cls, codes: object) -> object:
        return codes.split(",") if isinstance(codes, str) else codes

    @pydantic.model_validator(mode="after")
    def _check(self) -> "Reading":
        for name, choices in _CHOICES.items():
            if unknown := set(both_sides(getattr(self, name) or "")) - {"", *choices}:
                known = ", ".join(map(repr, choices))
                raise InputError(f"Unknown {name.replace('_', ' ')} {unknown.pop()!r}; choose from {known}.")
        for encoding in both_sides(self.encoding):
            try:
                "".encode(encoding)
            except LookupError:
                raise InputError(f"Unknown encoding {encoding!r}; give one such as utf-8, cp1252 or utf-16.") from None
        return self


def both_sides(text: str) -> tuple[str, str]:
    """Split "for A=for B". Text with no equals sign serves both files."""
    first, equals, second = text.partition("=")
    return first.strip(), (second if equals else first).strip()
