"""The sheet of an audit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.glossary import documented
from fdrbench.inputs.read import Source
from fdrbench.inputs.reading import Reading
from fdrbench.results.output import Contents, Output
from fdrbench.results.result import Result
from fdrbench.results.sheets import audit_keys
from fdrbench.review.sheet import MOST_ROWS, SHEET, write_sheet
from fdrbench.review.shown import shown_values


@dataclass(frozen=True, repr=False, eq=False)
class AuditSheet(Output):
    """Links to review, blind to their scores. Its `save` writes `review.xlsx`, which holds personal data.

    Attributes
    ----------
    links : DataFrame
        Their rows, indexed by their keys.
    values : tuple of DataFrame
        The values of their records in A and in B.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> list(fdrbench.audit_sheet(fdrbench.estimate(files.a, files.b, files.fields), files.a, files.b, 20).links)
    ['a_row', 'b_row']
    """

    kind = "an audit"

    links: pd.DataFrame
    values: tuple[pd.DataFrame, pd.DataFrame]

    def __repr__(self) -> str:
        shared = self.values[0].columns.intersection(self.values[1].columns)
        a, b = (side[shared].reset_index(drop=True).astype("string") for side in self.values)
        identical = int((a == b).fillna(True).all(axis="columns").sum())
        return (
            f"{len(self.links):,} links to review. In {identical:,} of them the two records differ in no column shown, "
            "so a reviewer cannot tell one person from two; show other columns if there are any."
        )

    def _contents(self) -> Contents:
        return {"links": len(self.links)}, {SHEET: partial(write_sheet, self.links, self.values)}


@documented
def audit_sheet(
    result: Result,
    a: Source,
    b: Source,
    size: int = 300,
    *,
    show: str | Sequence[str] = (),
    seed: int = 0,
    reading: Reading | None = None,
) -> AuditSheet:
    """Lay out `result.audit_sample` for reviewers. `result.with_audit` takes the sheet back.

    Parameters
    ----------
    size : int, default 300
        How many links to draw.
    show : list of str, optional
        Columns of either file to show beside the linking fields.

    Returns
    -------
    AuditSheet
        The links, and their records' values.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> len(fdrbench.audit_sheet(fdrbench.estimate(files.a, files.b, files.fields), files.a, files.b, 20).links)
    20
    """
    if size > MOST_ROWS:
        raise InputError(f"A sheet holds at most {MOST_ROWS:,} links; draw several rounds.")
    if (drawn := result.audit_sample(size, seed)[["a_row", "b_row"]]).empty:
        raise InputError("There is no link left to review.")
    return AuditSheet(drawn.set_axis(audit_keys(result, drawn)), shown_values(result, drawn, a, b, None, show, reading))
