"""Three-way classification: matches, non-matches, and a band between them for clerical review."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.fields import FieldsLike
from fdrbench.core.glossary import documented
from fdrbench.estimator.estimate import MATCH, NON_MATCH
from fdrbench.inputs.read import Source
from fdrbench.inputs.reading import Reading
from fdrbench.report.charts import Chart
from fdrbench.report.step_charts import classes_chart
from fdrbench.results.output import Contents, Output
from fdrbench.results.result import Result
from fdrbench.review.decisions import Band
from fdrbench.review.sheet import MOST_ROWS, SHEET, write_sheet
from fdrbench.review.shown import shown_values

_REVIEW = "review"


@dataclass(frozen=True, repr=False, eq=False)
class Review(Output):
    """Links at or above `upper` are matches, those at or below `lower` are not, and the rest need review.

    Attributes
    ----------
    lower, upper : float
        The cut-offs.
    scale : {"probability", "weight"}
        What they cut.
    links : DataFrame
        The result's links, with their `class`.
    band : DataFrame
        The links to review, indexed by their keys.
    values : tuple of DataFrame
        The values of their records in A and in B.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> result = fdrbench.estimate(files.a, files.b, files.fields)
    >>> found = fdrbench.names.review(result, files.a, files.b, lower=0.1, upper=0.99)
    >>> list(found.counts)
    ['match', 'review', 'non-match']
    """

    kind = "a review"

    lower: float
    upper: float
    scale: str
    links: pd.DataFrame
    band: pd.DataFrame
    values: tuple[pd.DataFrame, pd.DataFrame]

    @property
    def counts(self) -> dict[str, int]:
        return {name: int((self.links["class"] == name).sum()) for name in (MATCH, _REVIEW, NON_MATCH)}

    def charts(self) -> dict[str, Chart]:
        return {"classes": classes_chart(self.links, self.scale, list(self.counts), (self.lower, self.upper))}

    def _contents(self) -> Contents:
        files = {"classes.csv": self.links, **self._figure_files()}
        if len(self.band):
            files[SHEET] = partial(write_sheet, self.band, self.values)
        return {"lower": self.lower, "upper": self.upper, "counts": self.counts}, files

    def __repr__(self) -> str:
        matches, between, others = self.counts.values()
        lower, upper = (f"{cut:.6g}" if np.isfinite(cut) else "none" for cut in (self.lower, self.upper))
        return (
            f"Cut-offs of {self.scale}: lower {lower}, upper {upper}. They give {matches:,} matches, "
            f"{others:,} non-matches, and {between:,} links between them to review."
        )


@documented
def propose_cutoffs(result: Result, doubt: float = 0.1) -> tuple[float, float]:
    """The lower and the upper cut-off, from each link's estimated chance of being false. No labels are used.

    A match is false with a chance of at most `doubt`, and a non-match is true with at most that chance. Where
    no score is that sure, the cut-off is infinite.

    Returns
    -------
    tuple of float
        The lower and the upper.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> result = fdrbench.estimate(files.a, files.b, files.fields)
    >>> lower, upper = fdrbench.names.propose_cutoffs(result)
    >>> lower < upper
    True
    """
    from scipy.optimize import isotonic_regression

    if not 0 < doubt < 0.5:
        raise InputError(f"The doubt must be above 0 and below 0.5, not {doubt:g}; write 10% as 0.1.")
    by_score = result.links.groupby(result.scale)["false_probability"].agg(["mean", "size"])
    if by_score.empty or by_score["mean"].hasnans:
        raise InputError("The result has no estimate to propose cut-offs from; give both with --lower and --upper.")
    scores = by_score.index.to_numpy()
    false = isotonic_regression(by_score["mean"], weights=by_score["size"], increasing=False).x
    return float(scores[false >= 1 - doubt].max(initial=-np.inf)), float(scores[false <= doubt].min(initial=np.inf))


@documented
def review(
    result: Result,
    a: Source,
    b: Source,
    lower: float | None = None,
    upper: float | None = None,
    *,
    doubt: float = 0.1,
    fields: FieldsLike | None = None,
    show: str | Sequence[str] = (),
    reading: Reading | None = None,
) -> Review:
    """Classify an estimate's links three ways, and lay out the middle band for review.

    Parameters
    ----------
    lower : float, optional
        Links at or below this score are non-matches. By default it comes from `propose_cutoffs`.
    upper : float, optional
        Links at or above this score are matches. So does this.
    show : list of str, optional
        Columns to show beside the linking fields.

    Returns
    -------
    Review
        Its `save` writes the sheet, which holds personal data.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> result = fdrbench.estimate(files.a, files.b, files.fields)
    >>> found = fdrbench.names.review(result, files.a, files.b, lower=0.1, upper=0.99)
    >>> len(found.band) == found.counts["review"]
    True
    """
    if lower is None or upper is None:
        proposed = propose_cutoffs(result, doubt)
        lower, upper = proposed[0] if lower is None else lower, proposed[1] if upper is None else upper
    if not lower < upper:
        raise InputError(f"The lower cut-off ({lower:g}) must be below the upper ({upper:g}); give both.")
    links, scores = result.links, result.links[result.scale]
    band = Band.of(result, int((scores >= upper).sum()), int((scores > lower).sum()))
    if band.end - band.start > MOST_ROWS:
        raise InputError(
            f"There are {band.end - band.start:,} links to review, past the limit of {MOST_ROWS:,} for a sheet; "
            "bring the cut-offs closer, or raise --doubt."
        )
    doubtful = (
        links.iloc[band.start : band.end].drop(columns=["q_value", "identical"], errors="ignore").set_axis(band.keys())
    )
    classes = np.select([scores >= upper, scores > lower], [MATCH, _REVIEW], NON_MATCH)
    values = shown_values(result, doubtful, a, b, fields, show, reading)
    return Review(lower, upper, result.scale, links.assign(**{"class": classes}), doubtful, values)
