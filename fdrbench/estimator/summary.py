"""What an estimate records of itself. These are the dictionaries of `summary.json`, with no field value."""

from typing import Any, NotRequired, TypedDict

from fdrbench.core.files import FileProfile
from fdrbench.core.links import Scale


class Headcount(TypedDict):
    count: int
    basis: str


class Overlap(TypedDict):
    """The people in both files."""

    people: float
    #: The true pairs that the model sees, and that are not among the links.
    unreturned: float
    #: True pairs that agree too little to be seen, for each seen one: the estimate, and the most.
    unseen: float
    most_unseen: float
    #: The mean chance that a seen pair is false after all.
    doubt: float


class Audited(TypedDict):
    """What reviewers decided. The last two count the false links among those that are identical on every field."""

    reviewed: int
    unsure: int
    disputed: int
    identical_expected: float
    identical_found: int


class Diagnostics(TypedDict):
    """What the checks need beyond a row of the curve. Results before 0.4 lack some of it."""

    separation: float | None
    copying: float | None
    duplicates: dict[str, float]
    people: dict[str, Headcount]
    identifying: bool
    overlap: float
    fields: int
    precision: float | None
    audit: NotRequired[Audited]
    #: How many links the user's own labels decide.
    labelled: NotRequired[int]
    #: The headline's.
    verdict: NotRequired[str]
    checks: NotRequired[list[dict[str, Any]]]


class SettingsUsed(TypedDict):
    fields: list[str]
    linker: str
    linker_options: dict[str, Any]
    synthesiser: str
    synthesiser_options: dict[str, Any]
    one_to_one: bool
    assignment: str
    thresholds: list[float] | None
    decoy_ratio: float
    decoy_file: str
    repeats: int
    precision: float | None
    seed: int


class DecoysUsed(TypedDict):
    file: str
    per_repeat: int


class Summary(TypedDict):
    scale: Scale
    settings: SettingsUsed
    fields_as_written: list[str]
    versions: dict[str, str]
    inputs: dict[str, FileProfile]
    decoys: DecoysUsed
    #: The form in which the linker saw the values, and what it says that it fitted.
    values: str
    model: dict[str, Any]
    link_seconds: float | None
    diagnostics: Diagnostics
    overlap: NotRequired[Overlap]
    #: By file, the headline's linked records and how they differ from the rest.
    linked: NotRequired[dict[str, Any]]
    #: A study's run also has its cost.
    seconds: NotRequired[float]
    peak_mb: NotRequired[float]
