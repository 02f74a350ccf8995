"""Look at two files before linking them."""

from dataclasses import dataclass, field

import pandas as pd

from fdrbench.core.fields import Field, FieldsLike
from fdrbench.core.files import FileProfile
from fdrbench.core.glossary import documented
from fdrbench.core.wording import percent
from fdrbench.inputs.columns import column_keys
from fdrbench.inputs.load import load_files, type_files
from fdrbench.inputs.read import Source, read_tables
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.suggest import suggest_fields
from fdrbench.inputs.truth import TruthLike, truth_column

HEADINGS = ("field", "file", "missing", "distinct", "power (bits)", "shared")
_THINGS = {"coordinates": "places", "date": "dates", "number": "numbers"}
_SKIPPED = {
    "titles": "above its column names",
    "units": "of units",
    "headers": "that repeat its column names",
    "totals": "of totals or notes at its end",
}
_ODD_VALUES = {
    "unreadable": "Values of {place} that are not {things} count as missing ({unreadable:,}).",
    "partial": "Dates of {place} that lack a real day or month are compared as far as they go ({partial:,}).",
    "placeholders": "Values of {place} look like placeholders, and fdrbench's linkers ignore them ({placeholders:,}).",
}


@dataclass(frozen=True, repr=False)
class Profile:
    """What the linking fields are like, in figures that hold no value.

    Attributes
    ----------
    inputs : dict
        The size, hash and measures of "a" and "b", as in a result's summary.
    left_out : dict
        Where the fields were suggested, why each other shared column was not.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> fdrbench.profile(files.a, files.b, "sex").table["distinct"].tolist()
    [2, 2]
    """

    inputs: dict[str, FileProfile]
    left_out: dict[str, str] = field(default_factory=dict)

    @property
    def fields(self) -> tuple[Field, ...]:
        return tuple(Field(name, about["kind"]) for name, about in self.inputs["a"]["fields"].items())

    @property
    def table(self) -> pd.DataFrame:
        """One row for each field and file: missing, distinct, bits, shared and more."""
        return pd.DataFrame(
            {"field": each.name, "file": side.upper()} | file["fields"][each.name]
            for each in self.fields
            for side, file in self.inputs.items()
        )

    def rows(self) -> list[list[str]]:
        """The table in words, under `HEADINGS`."""
        return [
            [
                str(Field(row.field, row.kind)) if row.file == "A" else "",
                row.file,
                percent(row.missing),
                f"{row.distinct:,}",
                f"{row.bits:.1f}",
                percent(row.shared),
            ]
            for row in self.table.itertuples()
        ]

    def notes(self) -> list[str]:
        """The files' sizes, and what was set aside, in sentences."""
        sizes = [
            f"File {side.upper()} has {file['records']:,} records, of which {percent(file['unique'])} are unique "
            "on these fields."
            for side, file in self.inputs.items()
        ]
        return [*sizes, *self.set_aside(), *self.left_out.values()]

    def set_aside(self) -> list[str]:
        """The rows that were skipped and the values that were not used as they are, in sentences."""
        skipped = [
            f"Rows of File {side.upper()} {_SKIPPED[what]} were skipped ({rows:,})."
            for side, file in self.inputs.items()
            for what, rows in file.get("skipped", {}).items()
        ]
        return skipped + [
            sentence.format(
                **row, place=f"{row['field']!r} in File {row['file']}", things=_THINGS.get(row["kind"], "readable")
            )
            for column, sentence in _ODD_VALUES.items()
            for row in self.table.to_dict("records")
            if row.get(column)
        ]

    def __repr__(self) -> str:
        return "\n".join([pd.DataFrame(self.rows(), columns=HEADINGS).to_string(index=False), *self.notes()])


@documented
def profile(
    a: Source, b: Source, fields: FieldsLike | None = None, truth: TruthLike = None, reading: Reading | None = None
) -> Profile:
    """Measure the linking fields, and make the checks that `estimate` makes. Without `fields`, suggest some.

    Returns
    -------
    Profile
        With the `fields`, and a `table` of their measures.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=500, size_b=500)
    >>> [str(field) for field in profile(files.a, files.b).fields]
    ['birth_date:date', 'sex', 'state']
    """
    if fields is not None:
        files, _ = load_files(a, b, fields, truth, reading)
        return Profile(files.describe())
    reading = reading or Reading()
    tables = read_tables(a, b, reading)
    skip = column_keys(filter(None, (truth_column(truth), reading.ids, reading.person)))
    suggested, left_out = suggest_fields(tables, reading, skip)
    return Profile(type_files(tables, suggested, truth, reading)[0].describe(), left_out)
