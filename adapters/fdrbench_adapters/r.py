"""Linkers written in R: the user's own function, and the base of the CRAN packages' adapters."""

from collections.abc import Mapping
from inspect import getfile
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd
import pydantic

from fdrbench.core.errors import InputError
from fdrbench.plugins.contracts import Linker
from fdrbench.plugins.r import ROptions, RPlugin, installed_packages, numbers_from_r

#: These packages compare only strings, numbers and categories.
_KINDS = {"identifier": "exact", "postcode": "exact", "coordinates": "exact", "measurement": "exact", "text": "name"}


class RFunctionOptions(ROptions):
    script: pydantic.FilePath | None = None
    #: A function of the script, or package::function.
    function: str = "link"
    #: Further named arguments: text, numbers, true or false, null, and lists and tables of those.
    arguments: dict[str, pydantic.JsonValue] = pydantic.Field(default_factory=dict)


class RFunction(RPlugin[RFunctionOptions], Linker[RFunctionOptions]):
    """Your own R function of two data frames."""

    options_model = RFunctionOptions

    def check_options(self) -> None:
        if self.options.script is None and "::" not in self.options.function:
            raise InputError("Say where the R function is, with the option script=FILE.R or function=package::name.")

    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        return _pairs(self.call_r(self.options.script, self.options.function, a, b, **self.options.arguments))


class RPackageLinker[ROptionsT: ROptions](RPlugin[ROptionsT], Linker[ROptionsT]):
    """Calls `link(a, b, kinds, options)` in the R file beside the adapter's module."""

    values = "cleaned"
    #: How the package is asked to compare the kinds that it does not compare exactly.
    compares: ClassVar[Mapping[str, str]] = {}

    def describe(self) -> dict[str, Any]:
        ((package, _),) = self.r_packages.items()
        kinds = {field.name: _KINDS.get(field.kind, field.kind) for field in self.fields}
        return {
            "tool": f"{package} {'.'.join(map(str, installed_packages()[package]))}",
            "comparisons": {name: self.compares.get(kind, "equal") for name, kind in kinds.items()},
            "pairs compared": "all",
            "options": self.options.model_dump(exclude={"verbose", "max_pairs"}),
        }

    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        # These packages fail on a field with no values, and build R code from column names.
        fields = [field for field in self.fields if a[field.name].notna().any() and b[field.name].notna().any()]
        columns = {field.name: f"field_{k}" for k, field in enumerate(fields)}
        frames = (frame[list(columns)].rename(columns=columns) for frame in (a, b))
        script, kinds = (
            Path(getfile(type(self))).with_suffix(".R"),
            [_KINDS.get(field.kind, field.kind) for field in fields],
        )
        return _pairs(self.call_r(script, "link", *frames, kinds, dict(self.options, seed=self.seed)))


def _pairs(table: Any) -> pd.DataFrame:
    """R counts rows from 1."""
    pairs = numbers_from_r(table)
    return pairs.assign(**{column: pairs[column] - 1 for column in ("a_row", "b_row") if column in pairs})
