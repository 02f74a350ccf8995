"""The result of an estimate."""

from __future__ import annotations  # So `inspect.signature` needs no import that is left until use.

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.seeds import generator
from fdrbench.estimator.estimate import Estimate
from fdrbench.estimator.revision import audited, labelled
from fdrbench.inputs.read import Source
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.truth import TruthLike
from fdrbench.report import sentences
from fdrbench.report.charts import Chart
from fdrbench.report.estimate_charts import estimate_charts
from fdrbench.report.estimate_page import estimate_card, estimate_page
from fdrbench.results.folder import PathLike, SavedFolder
from fdrbench.results.output import Contents, Output, Reported
from fdrbench.results.sheets import audit_decisions, known_links

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False, eq=False)
class Result(Estimate, Reported):
    """An FDR curve, with the links and the counts behind it.

    Attributes
    ----------
    curve : DataFrame
        One row per threshold: `links` at or above it, their estimated `fdr`, its 95% interval `fdr_low` to `fdr_high`,
        and the `verdict`. `fdr_ratio` and `fdr_combined` are the published formulas, and `fdr_model` is the linker's
        own claim. `recall`, with `recall_low` and `recall_high`, is the share of true pairs that are linked. Labels add
        `true_fdr` and `true_recall`.
    scan : DataFrame
        The same columns on a fine grid of the links' own scores.
    links : DataFrame
        The links of the decoy-free run, best first: `a_row`, `b_row`, the score, `q_value` and `false_probability`.
    repeats : DataFrame
        Each repeat's counts at each threshold of the curve.
    decoy_links : DataFrame
        Every link to a synthetic decoy, with the number of false links that it stands for.
    summary : dict
        Settings, versions, input hashes, diagnostics and the linker's model. It holds no field value.
    max_fdr : float or None
        The target that `select` and `save` use unless they are given another.
    missed : DataFrame
        The records that may have a partner whom the linker never returned: their `file`, `row` and chance.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=500, size_b=600)
    >>> result = fdrbench.estimate(files.a, files.b, files.fields)
    >>> len(result.select(max_fdr=0.2)) == result.choose(max_fdr=0.2)["links"]
    np.True_
    """

    kind = "estimate"

    def select(self, max_fdr: float | None = None, *, threshold: float | None = None) -> pd.DataFrame:
        """The links to keep.

        Parameters
        ----------
        max_fdr : float, optional
            Keep the largest set whose upper bound is at most this. If no set's is, the table is empty, and a warning
            says what is within reach.
        threshold : float, optional
            Keep those at or above this score instead.

        Returns
        -------
        DataFrame
            Rows of `links`.
        """
        if threshold is not None and max_fdr is None:
            return self.links[self.links[self.scale] >= threshold].copy()
        max_fdr = self.max_fdr if max_fdr is None else max_fdr
        if threshold is not None or max_fdr is None:
            raise InputError("Say which links to keep: either select(max_fdr=0.05) or select(threshold=0.9).")
        if (row := self.choose(max_fdr)) is None:
            warnings.warn(sentences.unreachable(self.scan, max_fdr), stacklevel=2)
        return self.links_of(row).copy()

    def audit_sample(self, size: int, seed: int = 0) -> pd.DataFrame:
        """Draw the links that are most worth reviewing. After `with_audit`, it draws a further round.

        Parameters
        ----------
        size : int
            How many to draw. `reviews_needed` says how many a precision takes.
        seed : int, default 0
            The same seed gives the same sample.

        Returns
        -------
        DataFrame
            `a_row`, `b_row` and any ids, in random order and without their scores.
        """
        if size < 1:
            raise InputError(f"An audit needs at least one link, not {size}.")
        drawn = self.links.iloc[self.audit.sample(size, generator(seed, "audit"))]
        return drawn.filter(["a_row", "b_row", "a_id", "b_id"]).reset_index(drop=True)

    def with_audit(self, decisions: Source | Sequence[Source], reading: Reading | None = None) -> Self:
        """The result, with an interval that rests on reviewers' decisions, however wrong the estimate was.

        Parameters
        ----------
        decisions : DataFrame, path or list
            What `audit_sample` drew, with a column `match` of true, false, "unsure" or blank; or sheets from
            `audit_sheet`. Blanks after the last decision are not yet reviewed, and other blanks are unsure. Where
            reviewers disagree the majority decides, and a tie is unsure. For links that were chosen in any other
            way, use `with_labels`.
        reading : Reading, optional
            The encoding of sheets that were saved as text.

        Returns
        -------
        Result
            A new one. Its curve, `select`, subgroups, regressions and report all use the decisions.
        """
        return audited(self, *audit_decisions(self, decisions, reading))

    def with_labels(self, labels: TruthLike, a: Source, b: Source, reading: Reading | None = None) -> Self:
        """The result, sharpened by labels that you already have, which may be unlike the other links.

        Parameters
        ----------
        labels : str, DataFrame or path
            A column of ids that some records of both files have, and that the linker did not use; or reviewed pairs
            with a column `match`.
        a, b : DataFrame or path
            The files that were linked.
        reading : Reading, optional
            As for the estimate.

        Returns
        -------
        Result
            A new one.
        """
        return labelled(self, *known_links(self, labels, a, b, reading))

    def reviews_needed(self, half_width: float) -> int:
        """How many more reviews should give the headline an interval of this much to each side: 0.01 is one point."""
        if not 0 < half_width < 1:
            raise InputError(
                f"The half-width must be above 0 and below 1, not {half_width:g}; write one point as 0.01."
            )
        return self.audit.reviews_needed(half_width)

    def charts(self) -> dict[str, Chart]:
        return estimate_charts(self)

    def plot(self) -> Figure:
        """The curve with its interval and, given labels, estimated against true FDR."""
        return self._draw(*(chart for name, chart in self.charts().items() if name not in ("scores", "recall")))

    def page(self) -> str:
        return estimate_page(self)

    def save(self, path: PathLike, max_fdr: float | None = None) -> Path:
        """Write the result to the folder `path`, which `fdrbench.load` reads. A `max_fdr` adds `selected.csv`."""
        return Output.save(self if max_fdr is None else replace(self, max_fdr=max_fdr), path)

    @classmethod
    def from_folder(cls, saved: SavedFolder) -> Self:
        result = super().from_folder(saved)
        return replace(result, max_fdr=result.summary.pop("max_fdr"))  # type: ignore[typeddict-item]

    def __repr__(self) -> str:
        row = self.chosen
        missed = self.max_fdr is not None and self.choose(self.max_fdr) is None
        parts = sentences.answer(row, self.scale), sentences.by_person(row, self.summary), str(self.diagnose(row))
        return " ".join(filter(None, [sentences.unreachable(self.scan, self.max_fdr or 0) if missed else "", *parts]))

    def _repr_html_(self) -> str:
        return estimate_card(self)

    def _contents(self) -> Contents:
        summary, files = super()._contents()
        if self.max_fdr is not None:
            files["selected.csv"] = self.links_of(self.choose(self.max_fdr))
        return {**summary, "max_fdr": self.max_fdr}, files


def as_result(source: Result | PathLike) -> Result:
    """An estimate as it is, or from the folder where it was saved."""
    if isinstance(source, Result):
        return source
    saved = SavedFolder(source)
    if saved.kind != Result.kind:
        raise InputError(f"{source} holds no estimate; give the folder that `fdrbench estimate --out` named.")
    return Result.from_folder(saved)
