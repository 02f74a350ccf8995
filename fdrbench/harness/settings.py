"""Everything that decides a result, apart from the two files."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Annotated, Any, Literal

import pydantic

from fdrbench.core.errors import InputError
from fdrbench.matching.assignment import Assignment
from fdrbench.plugins.registry import name_of

MOST_REPEATS = 1000
ThresholdsLike = float | Iterable[float] | str | None


class Settings(pydantic.BaseModel, extra="forbid", frozen=True):
    """The arguments of `estimate`, checked."""

    linker: Any = "fs"
    linker_options: dict[str, Any] = {}
    synthesiser: Any = "cart"
    synthesiser_options: dict[str, Any] = {}
    one_to_one: bool | None = None
    assignment: Assignment | None = None
    thresholds: Annotated[list[pydantic.FiniteFloat], pydantic.Field(min_length=1)] | None = None
    decoy_ratio: float = pydantic.Field(default=0.10, gt=0, le=1)
    decoy_file: Literal["larger", "smaller"] = "larger"
    repeats: int | None = pydantic.Field(default=None, ge=1, le=MOST_REPEATS)
    precision: float | None = pydantic.Field(default=None, gt=0, lt=1)
    seed: int = 0
    time_limit: float | None = pydantic.Field(default=None, gt=0)
    workers: int = pydantic.Field(default=1, ge=1)

    @pydantic.field_validator("thresholds", mode="before")
    @classmethod
    def _one_or_several(cls, given: object) -> object:
        return given.split(",") if isinstance(given, str) else [given] if isinstance(given, Real) else given

    def assigning(self, one_to_one: bool) -> Settings:
        """With both `assignment` and its short form settled. `one_to_one` is what the linker does unless asked."""
        if self.assignment and self.one_to_one not in (None, self.assignment == "one-to-one"):
            raise InputError(f"The assignment is {self.assignment}, and one_to_one says otherwise; give only one.")
        usual = "one-to-one" if (one_to_one if self.one_to_one is None else self.one_to_one) else "many-to-many"
        assignment = self.assignment or usual
        return self.model_copy(update={"assignment": assignment, "one_to_one": assignment == "one-to-one"})

    def decoys_for(self, records: int) -> int:
        """How many decoys each repeat adds to a file of this size."""
        return max(1, round(self.decoy_ratio * records))

    def describe(self) -> dict[str, Any]:
        """The settings that affect the result, as JSON-ready data. Objects appear by name."""
        plain = dict(self) | {"linker": name_of(self.linker), "synthesiser": name_of(self.synthesiser)}
        return {name: _plain(value) for name, value in plain.items() if name not in ("workers", "time_limit")}


def given_settings(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a function's `arguments` that are settings, and that were given."""
    return {name: value for name, value in arguments.items() if name in Settings.model_fields and value is not None}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value if isinstance(value, str | int | float | None) else name_of(value)
