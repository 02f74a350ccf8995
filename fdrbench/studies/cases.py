"""A study's data sets, read once and split into their subgroups."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fdrbench.core.arrays import Bools
from fdrbench.core.errors import InputError
from fdrbench.core.fields import Field, parse_fields
from fdrbench.core.files import Files
from fdrbench.datasets.simulation import simulate
from fdrbench.datasets.sources import load
from fdrbench.inputs.load import load_files
from fdrbench.inputs.truth import Truth
from fdrbench.report.runs import WHOLE
from fdrbench.studies.study import DataSet, Study

MOST_SUBGROUPS = 200


@dataclass(frozen=True)
class Case:
    """Two files to link: a whole data set, or the records of one subgroup."""

    data: str
    subgroup: str
    files: Files
    truth: Truth | None
    #: As the user wrote them, with any second name that a column has in B.
    fields: tuple[Field, ...]


def load_cases(study: Study) -> Iterator[Case]:
    """Each data set as a whole, and then its subgroups."""
    for number, data in enumerate(study.data, 1):
        name = data.name or data.dataset or f"data {number}"
        try:
            yield from _cases(data, name, study.folder)
        except InputError as error:
            raise InputError(f"In data set {name!r}: {error}") from None


def _cases(data: DataSet, name: str, folder: Path) -> Iterator[Case]:
    if data.a is not None:
        a, b, fields = _file(data.a, folder), _file(data.b, folder), data.fields
        path = _located(data.truth, folder)
        truth = path if isinstance(path, Path) and path.is_file() else data.truth
    else:
        made = load(data.dataset) if data.dataset is not None else simulate(**data.simulate or {})
        a, b, fields, truth = made.a, made.b, data.fields or made.fields, made.truth
    whole = Case(name, WHOLE, *load_files(a, b, fields, truth, data.reading), parse_fields(fields))
    yield whole
    for column in data.subgroups:
        groups, _ = load_files(a, b, [column], reading=data.reading.for_column(column))
        in_a, in_b = groups.a.iloc[:, 0], groups.b.iloc[:, 0]
        values = sorted(set(in_a.dropna()) & set(in_b.dropna()))
        if len(values) > MOST_SUBGROUPS:
            raise InputError(f"{column!r} makes {len(values):,} subgroups; use a column with at most {MOST_SUBGROUPS}.")
        for value in values:
            label = f"{column}={int(value) if isinstance(value, float) and value.is_integer() else value}"
            yield _part(whole, label, (in_a == value).to_numpy(), (in_b == value).to_numpy())


def _located(source: Any, folder: Path) -> Any:
    if isinstance(source, str | os.PathLike):
        return folder / Path(os.path.expandvars(source)).expanduser()
    return source


def _file(source: Any, folder: Path) -> Any:
    path = _located(source, folder)
    if isinstance(path, Path) and not path.exists() and (unset := re.search(r"\$\{?(\w+)", str(path))):
        raise InputError(f"The path {source} uses the environment variable {unset[1]}, which is not set; set it.")
    return path


def _part(whole: Case, label: str, in_a: Bools, in_b: Bools) -> Case:
    truth = None if whole.truth is None else whole.truth.part(in_a, in_b)
    return replace(whole, subgroup=label, files=whole.files.part(in_a, in_b), truth=truth)
