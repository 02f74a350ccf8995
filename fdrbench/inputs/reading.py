"""What users may need to say about their files."""

import pydantic

from fdrbench.core.errors import InputError

#: The day from which each program counts.
EPOCHS = {"excel": "1899-12-30", "stata": "1960-01-01", "sas": "1960-01-01", "r": "1970-01-01"}
_CHOICES = {"date_format": ("dmy", "mdy", *EPOCHS), "decimal": (".", ",")}
_PER_FILE = ("encoding", "sheet", *_CHOICES)


class Reading(pydantic.BaseModel, extra="forbid", frozen=True, coerce_numbers_to_str=True):
    """How to read the two files and their labels. Where the files differ, write an option as "for A=for B".

    Attributes
    ----------
    encoding : str, default "utf-8"
        The encoding of files that do not state their own. A third part is for a table of pairs.
    sheet : str, optional
        A workbook's sheet, by name or by number from 1.
    missing : list of str
        Values that mean missing in every field, as "-9", or in one column, as "education:9".
    date_format : str, optional
        "dmy" or "mdy" for dates such as 01/02/1980, or "excel", "stata", "sas" or "r" for their day numbers.
    decimal : {".", ","}, optional
        The decimal mark, for numbers such as 1,234.
    ids : str, optional
        The column of record ids that the links should carry.
    person : str, optional
        The column that is the same for all of one person's records within a file.
    recode : dict or str
        By column, the new code for each old one, as in {"sex": {"M": 1, "F": 2}} or "sex:M=1,F=2".
    partial_labels : bool, default False
        A table of true pairs covers only some records. Pairs of two other records are then not scored.

    Examples
    --------
    >>> Reading(encoding="utf-8=cp1252").per_file()[1].encoding
    'cp1252'
    """

    encoding: str = "utf-8"
    sheet: str | None = None
    missing: tuple[str, ...] = ()
    date_format: str | None = None
    decimal: str | None = None
    ids: str | None = None
    person: str | None = None
    recode: dict[str, dict[str, str]] = {}
    partial_labels: bool = False

    @classmethod
    def of(cls, reading: Reading | None, person: str | None) -> Reading:
        """The options of a function that also takes `person` as an argument of its own."""
        return (reading or cls()).model_copy(update={"person": person} if person else {})

    def for_ids(self) -> Reading:
        """With only the missing codes that name a column: 99 may be missing in every field, and still somebody's id."""
        return self.model_copy(update={"missing": [code for code in self.missing if ":" in code]})

    def for_column(self, name: str) -> Reading:
        """The options for reading one column alone."""
        names = {part.casefold() + ending for part in both_sides(name) for ending in ("", "_a", "_b")}
        recode = {column: codes for column, codes in self.recode.items() if column.casefold() in names}
        return self.model_copy(update={"ids": None, "person": None, "recode": recode})

    def for_pairs(self) -> Reading:
        """The options for a table of pairs. Where A and B differ in their encoding, it has UTF-8 or a third one."""
        encodings = self.encoding.split("=")
        return Reading(encoding="utf-8" if len(encodings) == 2 else encodings[-1].strip())

    def per_file(self) -> tuple[Reading, Reading]:
        """The options for A, and those for B."""
        given = {name: both_sides("=".join(v.split("=")[:2])) for name in _PER_FILE if (v := getattr(self, name))}
        a, b = (self.model_copy(update={name: pair[side] or None for name, pair in given.items()}) for side in (0, 1))
        return a, b

    @pydantic.field_validator("missing", mode="before")
    @classmethod
    def _split(cls, codes: object) -> object:
        return codes.split(",") if isinstance(codes, str) else codes

    @pydantic.field_validator("recode", mode="before")
    @classmethod
    def _split_recodings(cls, given: object) -> object:
        texts = [given] if isinstance(given, str) else given
        if not isinstance(texts, list | tuple):
            return given
        recode: dict[str, dict[str, str]] = {}
        for name, _, changes in (str(text).partition(":") for text in texts):
            for old, equals, new in (change.partition("=") for change in changes.split(",")):
                if not equals:
                    raise InputError(f"The recoding of {name!r} needs a column and codes; write it as sex:M=1,F=2.")
                recode.setdefault(name.strip(), {})[old.strip()] = new.strip()
        return recode

    @pydantic.model_validator(mode="after")
    def _check(self) -> Reading:
        for name, choices in _CHOICES.items():
            if unknown := set(both_sides(getattr(self, name) or "")) - {"", *choices}:
                known = ", ".join(map(repr, choices))
                raise InputError(f"Unknown {name.replace('_', ' ')} {unknown.pop()!r}; choose from {known}.")
        for encoding in self.encoding.split("="):
            try:
                "".encode(encoding)
            except LookupError:
                raise InputError(f"Unknown encoding {encoding!r}; give one such as utf-8, cp1252 or utf-16.") from None
        return self


def both_sides(text: str) -> tuple[str, str]:
    """Split "for A=for B". Text with no equals sign serves both files."""
    first, equals, second = text.partition("=")
    return first.strip(), (second if equals else first).strip()
