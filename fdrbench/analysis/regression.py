"""Regressions on linked data, as they stand and corrected for false links, at each threshold."""

from __future__ import annotations  # So `inspect.signature` needs no import that is left until use.

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import patsy

from fdrbench.analysis.equations import Observations, corrected, naive
from fdrbench.analysis.records import Records, side_by_side
from fdrbench.analysis.strangers import look_alikes
from fdrbench.core.arrays import Floats
from fdrbench.core.errors import InputError
from fdrbench.core.seeds import generator
from fdrbench.report.charts import Chart
from fdrbench.report.step_charts import coefficient_chart
from fdrbench.results.output import Contents, Output
from fdrbench.results.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FAMILIES = ("linear", "logistic")
_FIGURES = [f"{fit}{end}" for fit in ("naive", "corrected") for end in ("", "_low", "_high")]
_FEWEST_OUTCOMES = 30
_MOST_CATEGORIES = 200


@dataclass(frozen=True, repr=False, eq=False)
class Regression(Output):
    """Coefficients with 95% intervals. `naive` takes every link as true, and `corrected` does not.

    Attributes
    ----------
    curve : DataFrame
        One row per threshold and term.
    threshold : float
        The threshold of the analysis.

    Notes
    -----
    Each link's term in the estimating equations is reduced by its chance q of being false times the term of a false
    pair (Chambers' correction), and weighted by 1 - q (as in Lahiri and Larsen's estimator).

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> result = fdrbench.estimate(files.a, files.b, files.fields)
    >>> list(fdrbench.analyse(result, files.a, files.b).regress("state_b ~ state_a").coefficients.index)
    ['Intercept', 'state_a']
    """

    kind = "a regression"

    curve: pd.DataFrame
    threshold: float

    @property
    def coefficients(self) -> pd.DataFrame:
        """Each term's figures at the threshold of the analysis."""
        return self.curve[self.curve["threshold"] == self.threshold].set_index("term")[_FIGURES]

    def charts(self) -> dict[str, Chart]:
        return {term: coefficient_chart(self.curve, term) for term in self.coefficients.index}

    def plot(self, *terms: str) -> Figure:
        """Coefficient against estimated FDR, for these `terms` or the first three after the intercept."""
        charts = self.charts()
        if unknown := [term for term in terms if term not in charts]:
            raise InputError(f"The model has no term {unknown[0]!r}; choose from {', '.join(charts)}.")
        return self._draw(
            *(charts[term] for term in terms or [term for term in charts if term != "Intercept"][:3] or charts)
        )

    def _contents(self) -> Contents:
        return {"threshold": self.threshold}, {"regression.csv": self.curve, **self._figure_files()}

    def __repr__(self) -> str:
        return self.coefficients.to_string(float_format="{:.4g}".format)

    def _repr_html_(self) -> str:
        return self.coefficients.to_html(float_format="{:.4g}".format)


def regress(result: Result, records: Records, rows: pd.DataFrame, formula: str, family: str) -> pd.DataFrame:
    """Fit the model at each of some rows of a result's curve."""
    if family not in FAMILIES:
        raise InputError(f"Unknown family {family!r}; choose from {', '.join(FAMILIES)}.")
    logistic = family == "logistic"
    pairs, terms = _pairs(result, records, formula, int(rows["links"].max()), logistic)
    false = result.links["false_probability"].to_numpy()
    tables = []
    for row in rows.to_dict("records"):
        size = int(row["links"])
        kept = pairs[pairs.link < size]
        links = kept[~kept.stand_in]
        # A category that no link has at this threshold leaves its term undefined, and not the rest.
        present = np.abs(links.design).sum(axis=0) > 0
        links, kept = links.with_terms(present), kept.with_terms(present)
        figures = np.full((len(_FIGURES), len(terms)), np.nan)
        if len(links.outcome) > present.sum() > 0 and np.linalg.matrix_rank(links.design) == present.sum():
            fdr = row["fdr"], row["fdr_low"], row["fdr_high"]
            figures[:, present] = [*naive(links, logistic), *corrected(kept, false[:size], fdr, logistic)]
        place = {name: row[name] for name in ("threshold", "links", "fdr", "verdict")}
        columns = place | {"complete": len(links.outcome), "term": terms} | dict(zip(_FIGURES, figures, strict=True))
        tables.append(pd.DataFrame(columns))
    curve = pd.concat(tables, ignore_index=True)
    if curve["naive"].isna().all():
        raise InputError("The model cannot be fitted: its terms repeat each other, or too few links are complete.")
    return curve


def _pairs(result: Result, records: Records, formula: str, size: int, logistic: bool) -> tuple[Observations, list[str]]:
    """The first `size` links and their stand-ins, where complete, and the names of the model's terms."""
    files = {side: _model_columns(records.suffixed(side), formula) for side in "ab"}
    left = formula.partition("~")[0]
    sides = [side for side, file in files.items() if len(_model_columns(file, left).columns)]
    if len(sides) != 1 or "~" not in formula:
        names = ", ".join([*records.suffixed("a"), *records.suffixed("b")][:60])
        raise InputError(
            f"Write the model as outcome ~ terms, with the outcome from one file. The columns are {names}."
        )
    side = sides[0]
    outcome = _outcome(left, files[side], logistic)
    rows = {name: result.links[f"{name}_row"].to_numpy()[:size] for name in "ab"}
    rng = generator(result.summary["settings"]["seed"], "stand-ins")
    strangers = look_alikes(getattr(records.files, side), outcome, rows[side], rng)
    a_row, b_row = (
        np.append(own, strangers.T) if name == side else np.tile(own, 1 + strangers.shape[1])
        for name, own in rows.items()
    )
    observed, design = _model(formula, side_by_side(files["a"], files["b"], a_row, b_row))
    complete = design.index.to_numpy()
    link, stand_in = complete % size, complete >= size
    pairs = Observations(design.to_numpy(), observed.to_numpy(), link, stand_in, a_row[complete], b_row[complete])
    return pairs[np.isin(link, link[~stand_in])], list(design)


def _model_columns(file: pd.DataFrame, formula: str) -> pd.DataFrame:
    """The columns that a formula names, in types that formulas understand."""
    columns = {}
    for name, column in file.items():
        if not re.search(rf"(?<![\w.]){re.escape(name)}(?![\w(])", formula):
            continue
        if column.dtype.kind == "b" or pd.api.types.infer_dtype(column) == "boolean" or column.dtype.kind == "f":
            column = column.astype(float)
        elif column.dtype.kind in "iu":
            column = column.astype(float if column.hasnans else np.int64)
        elif column.nunique() > _MOST_CATEGORIES:
            raise InputError(
                f"Column {name!r} has {column.nunique():,} values and is not numeric; convert or group it."
            )
        elif not isinstance(column.dtype, pd.CategoricalDtype):
            column = column.astype("category")
        columns[name] = column
    return pd.DataFrame(columns, index=file.index)


def _outcome(left: str, file: pd.DataFrame, logistic: bool) -> Floats:
    """The outcome of every record of its file, linked or not."""
    outcome, _ = _model(f"{left} ~ 1", file)
    if logistic and not np.isin(outcome, (0, 1)).all():
        raise InputError("A logistic model's outcome must be 0 or 1; recode it, as in I(1 * (status == 2)) ~ terms.")
    if len(outcome) < _FEWEST_OUTCOMES:
        raise InputError(f"Only {len(outcome)} records have an outcome; the correction needs {_FEWEST_OUTCOMES}.")
    return outcome.reindex(file.index).to_numpy(float)


def _model(formula: str, table: pd.DataFrame) -> tuple[pd.Series, pd.DataFrame]:
    """A formula's outcome and design, without the incomplete rows. Functions such as log leave them missing."""
    try:
        with np.errstate(all="ignore"):
            outcome, design = patsy.dmatrices(formula, table.dropna(), return_type="dataframe")
        if outcome.shape[1] > 1:
            raise ValueError("the outcome has several categories")
    except Exception as error:  # noqa: BLE001 (a formula is Python, and has its own errors)
        raise InputError(
            f"Cannot read the model {formula!r}: {str(error).splitlines()[0]}. The outcome must be numeric, "
            "and a column that both files have takes _a or _b after its name."
        ) from None
    if not (np.isfinite(outcome).all(axis=None) and np.isfinite(design).all(axis=None)):
        raise InputError(f"The model {formula!r} gives infinite values, as the log of 0 does; recode those.")
    return outcome.iloc[:, 0], design
