"""The study file. `docs/studies.md` describes each key."""

import tomllib
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic

from fdrbench.core.errors import InputError
from fdrbench.core.protection import protect
from fdrbench.core.validation import validated
from fdrbench.harness.settings import MOST_REPEATS
from fdrbench.inputs.reading import Reading
from fdrbench.matching.assignment import Assignment
from fdrbench.plugins.registry import name_of
from fdrbench.results.folder import PathLike

#: A list, or one value that stands for a list of itself.
type Several[T] = Annotated[
    list[T],
    pydantic.BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
    pydantic.Field(min_length=1),
]


class Section(pydantic.BaseModel, frozen=True):
    """A table of the file, which names its own keys when it meets a mistyped one."""

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        if isinstance(table, Mapping) and (unknown := [key for key in table if key not in cls.model_fields]):
            raise ValueError(f"unknown key {unknown[0]!r}; choose from {', '.join(cls.model_fields)}")
        return table


class DataSet(Section, frozen=True):
    """Two files, a source of the catalogue, or the settings that simulate them."""

    name: str | None = None
    a: Any = None
    b: Any = None
    dataset: str | None = None
    simulate: dict[str, Any] | None = None
    fields: Any = None
    truth: Any = None
    subgroups: Several[str] = []
    reading: Reading = Reading()

    @pydantic.model_validator(mode="after")
    def _complete(self) -> Self:
        own = self.a is not None or self.b is not None
        if own + (self.dataset is not None) + (self.simulate is not None) > 1:
            raise ValueError("give a and b, a dataset, or a simulate table, but not both")
        if self.simulate is None and self.dataset is None and any(v is None for v in (self.a, self.b, self.fields)):
            raise ValueError("give a, b and fields, or a simulate table, or the name of a dataset")
        if not isinstance(self.fields, str | list | tuple | Mapping | None):
            raise ValueError('fields must be a list, as in ["sex", "surname:name"]')
        return self


class Choice(Section, frozen=True):
    """A plugin, with fixed options and a grid of options to vary."""

    name: Any
    label: str | None = None
    options: dict[str, Any] = {}
    grid: dict[str, Annotated[list[Any], pydantic.Field(min_length=1)]] = {}

    @pydantic.model_validator(mode="before")
    @classmethod
    def _name_alone(cls, choice: Any) -> Any:
        return choice if isinstance(choice, Mapping | cls) else {"name": choice}

    def variants(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """The label and the options of each point of the grid."""
        for values in product(*self.grid.values()):
            point = dict(zip(self.grid, values, strict=True))
            varied = [f"{option}={_short(value)}" for option, value in point.items()]
            yield " ".join([self.label or name_of(self.name), *varied]), self.options | point


class LinkerChoice(Choice, frozen=True):
    one_to_one: Several[bool | None] = [None]
    assignment: Assignment | None = None
    threshold: pydantic.FiniteFloat | None = None


class Limits(Section, frozen=True):
    """What `check` holds every run to."""

    max_fdr: float | None = pydantic.Field(default=None, gt=0, lt=1)
    max_bias: float | None = pydantic.Field(default=None, ge=0, lt=1)
    min_links: int | None = pydantic.Field(default=None, ge=1)
    #: The share by which a figure may be worse than its baseline, beyond the noise.
    tolerance: float = pydantic.Field(default=0, ge=0, lt=1)


class Study(Section, frozen=True):
    """Data sets, linkers and synthesisers to cross, and the settings that all the runs share."""

    data: Several[DataSet]
    linkers: Several[LinkerChoice] = [LinkerChoice(name="fs")]
    synthesisers: Several[Choice] = [Choice(name="cart")]
    repeats: int | None = pydantic.Field(default=None, ge=1, le=MOST_REPEATS)
    seed: int = 0
    threshold: pydantic.FiniteFloat | None = None
    decoy_ratio: Several[Annotated[float, pydantic.Field(gt=0, le=1)]] = [0.10]
    decoy_file: Several[Literal["larger", "smaller"]] = ["larger"]
    time_limit: float | None = pydantic.Field(default=None, gt=0)
    check: Limits = Limits()
    store: Literal[False] | Path = Path(".fdrbench-runs")
    #: Where relative paths start, and where plugins run.
    folder: Path = Path()


type StudyLike = Study | Mapping[str, Any] | PathLike


def read_study(study: StudyLike) -> Study:
    """Check a study, given as a TOML file or as a dictionary with the same keys."""
    home = Path()
    if isinstance(study, Mapping):
        study = validated(Study, study, "the study")
    elif not isinstance(study, Study):
        path = Path(study)
        home, study = path.parent, validated(Study, _read_toml(path), path.name)
    folder = (home / study.folder).resolve()
    if not folder.is_dir():
        raise InputError(f"The study's folder {folder} does not exist; check the key 'folder'.")
    return study.model_copy(update={"folder": folder})


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        protect(path)
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read the study file {path}: {error.strerror}; check the path.") from None
    except ValueError as error:
        raise InputError(
            f"{path} is not valid TOML in UTF-8: {error}. help(fdrbench.compare) has an example."
        ) from None


def _short(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_short, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    return name_of(value) if callable(value) else str(value)
