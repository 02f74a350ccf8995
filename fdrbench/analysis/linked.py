"""A set of links, joined to the users' other columns."""

from __future__ import annotations  # So `inspect.signature` needs no import that is left until use.

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fdrbench.analysis.records import Records, read_records, side_by_side
from fdrbench.analysis.subgroups import banded, fdr_by_group
from fdrbench.core.balance import standardised_differences
from fdrbench.core.errors import InputError
from fdrbench.core.fields import FieldsLike
from fdrbench.core.glossary import documented
from fdrbench.inputs.columns import column_key, find_column
from fdrbench.inputs.read import Source
from fdrbench.inputs.reading import Reading
from fdrbench.report import sentences
from fdrbench.report.estimate_page import estimate_page
from fdrbench.results.folder import PathLike
from fdrbench.results.result import Result, as_result

if TYPE_CHECKING:
    from fdrbench.analysis.regression import Regression


@dataclass(frozen=True, repr=False, eq=False)
class Linked:
    """The links at one threshold, ready for analysis. `analyse` makes it.

    Attributes
    ----------
    result : Result
        The estimate.
    row : Series
        The row of the result's curve that describes these links.
    records : object
        Every column of both files, as `a` and `b`.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> result = fdrbench.estimate(files.a, files.b, files.fields)
    >>> "state_b" in fdrbench.analyse(result, files.a, files.b).table()
    True
    """

    result: Result
    row: pd.Series
    records: Records

    def table(self) -> pd.DataFrame:
        """One row per link, with every column of both files. A name that both have ends in _a or _b."""
        links = self._links
        a, b = (self.records.suffixed(side, links.columns) for side in "ab")
        return pd.concat([links, side_by_side(a, b, links["a_row"], links["b_row"])], axis="columns")

    def balance(self) -> pd.DataFrame:
        """Each column's standardised difference between the linked records of its file and all of them."""
        rows = []
        for side, file in (("a", self.records.a), ("b", self.records.b)):
            linked = np.bincount(self._links[f"{side}_row"], minlength=len(file)) > 0
            differences = standardised_differences(file, linked, np.ones_like(linked))
            rows += [(side, column, difference) for column, difference in differences.items()]
        return pd.DataFrame(rows, columns=["file", "column", "difference"])

    def fdr_by(self, columns: str | Sequence[str], bands: int | None = None) -> pd.DataFrame:
        """The FDR and the recall, with intervals, for each value of a column, or each combination of several.

        A name that both files have means the file without decoys, unless it ends in _a or _b. Numbers and dates with
        over 20 values are cut into 5 bands of equal size. `bands` sets that number, and 0 keeps every value.
        """
        names = [columns] if isinstance(columns, str) else list(dict.fromkeys(columns))
        if not names or (bands or 0) < 0:
            raise InputError("Name at least one column to give the FDR by, and ask for 0 bands or more.")
        found = {name: self._column(name) for name in names}
        groups = {name: (side, banded(column, bands)) for name, (side, column) in found.items()}
        return fdr_by_group(groups, self.result, self.row)

    def page(self, by: str | Sequence[str], bands: int | None = None) -> str:
        """The estimate's report at these links, with the table of `fdr_by`, whose groups are named by their values."""
        return estimate_page(
            self.result, self.row, self.fdr_by(by, bands).rename(columns={"group": ", ".join(np.ravel(by))})
        )

    def regress(self, formula: str, family: str = "linear") -> Regression:
        """Fit a "linear" or "logistic" model, given as a statsmodels formula, here and along the result's curve."""
        from fdrbench.analysis.regression import Regression, regress

        # The scan has many thresholds even where the curve was asked for only one.
        scan = self.result.scan
        places = np.searchsorted(-scan["links"], -np.linspace(1, 0.1, 12) * scan["links"].max())
        spread = scan.iloc[np.minimum(places, len(scan) - 1)]
        rows = pd.DataFrame([self.row, *(row for _, row in spread.iterrows())]).drop_duplicates("links")
        curve = regress(self.result, self.records, rows.sort_values("threshold"), formula, family)
        return Regression(curve, self.row["threshold"])

    def __repr__(self) -> str:
        return f"{sentences.answer(self.row, self.result.scale)} {self.result.diagnose(self.row)}"

    def _column(self, name: str) -> tuple[str, pd.Series]:
        """The side of the file that a name points to, and its column there."""
        sides = "ab" if self.result.summary["decoys"]["file"] == "b" else "ba"
        files = [(side, getattr(self.records, side)) for side in sides]
        for side, file in [*files, *((side, file.add_suffix(f"_{side}")) for side, file in files)]:
            if column_key(name) in map(column_key, file):
                return side, find_column(file, name, f"File {side.upper()}")
        known = ", ".join([*self.records.suffixed("a"), *self.records.suffixed("b")][:60])
        raise InputError(f"Neither file has a column {name!r}; choose from {known}.")

    @property
    def _links(self) -> pd.DataFrame:
        return self.result.links_of(self.row)


@documented
def analyse(
    result: Result | PathLike,
    a: Source,
    b: Source,
    max_fdr: float | None = None,
    *,
    fields: FieldsLike | None = None,
    reading: Reading | None = None,
) -> Linked:
    """Join a result's links to the files that it was made from, which may since have gained columns.

    The links are those of the result's headline, or the most that meet `max_fdr`.

    Parameters
    ----------
    result : Result or path
        An estimate, or its folder.
    fields : list of str, optional
        The linking fields, if the result does not record their names in B.

    Returns
    -------
    Linked
        With `table`, `balance`, `fdr_by` and `regress`.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> result = fdrbench.estimate(files.a, files.b, files.fields)
    >>> fdrbench.analyse(result, files.a, files.b).fdr_by("sex")["group"].tolist()[:2]
    [1, 2]
    """
    result = as_result(result)
    row = result.headline if max_fdr is None else result.choose(max_fdr)
    if row is None:
        raise InputError(sentences.unreachable(result.scan, max_fdr or 0))
    if row["links"] == 0:
        raise InputError("There are no links to analyse; estimate again with a lower threshold or other fields.")
    return Linked(result, row, read_records(result, a, b, fields, reading or Reading()))
