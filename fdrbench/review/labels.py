"""Sensitivity and positive predictive value under partial labels, and how typical the labelled records are.

The *reference standard* is the records that have a known partner.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fdrbench.core.arrays import Bools, at_or_above, ratio
from fdrbench.core.balance import standardised_differences
from fdrbench.core.fields import Field, FieldsLike
from fdrbench.core.files import Files
from fdrbench.core.glossary import documented
from fdrbench.inputs.load import labelled_files, required
from fdrbench.inputs.read import Source, read_tables
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.truth import Truth, TruthLike, read_truth

_MOST_CATEGORIES = 40


@documented
def accuracy(links: pd.DataFrame, a: Source, b: Source, truth: TruthLike, reading: Reading | None = None) -> pd.Series:
    """The sensitivity and the PPV of a set of links. A pair that the labels leave open is not scored.

    Parameters
    ----------
    links : DataFrame
        With `a_row` and `b_row`.

    Returns
    -------
    Series
        `links`, `scored_links`, `sensitivity` and `ppv`.

    Examples
    --------
    >>> a, b = pd.DataFrame({"id": [1, 2, None]}), pd.DataFrame({"id": [1, 2, None]})
    >>> accuracy(pd.DataFrame({"a_row": [0, 1, 2], "b_row": [0, 2, 2]}), a, b, "id").to_dict()
    {'links': 3.0, 'scored_links': 2.0, 'sensitivity': 0.5, 'ppv': 0.5}
    """
    tables = read_tables(a, b, reading, [truth] if isinstance(truth, str) else [])
    labels = required(read_truth(truth, tables, reading or Reading()))
    return accuracy_curve(links, np.zeros(len(links)), labels, len(labels), [0.0]).drop(columns="cutoff").iloc[0]


@documented
def compare_labelled(
    a: Source, b: Source, fields: FieldsLike, truth: TruthLike, reading: Reading | None = None
) -> pd.DataFrame:
    """Each field in the reference standard and in the other records of its file, as in the paper's Table 4.

    The table names the values of exact fields that have at most 40, and no others.

    Returns
    -------
    DataFrame
        One row per file, field and statistic, after [1]_.

    References
    ----------
    {quezada}

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> fdrbench.names.compare_labelled(files.a, files.b, "sex", files.truth)["reference"][0]
    np.float64(180.0)
    """
    return balance_table(*labelled_files(a, b, fields, truth, reading))


def accuracy_curve(
    links: pd.DataFrame, scores: ArrayLike, truth: Truth, true_pairs: int, cutoffs: ArrayLike
) -> pd.DataFrame:
    """Sensitivity and PPV at each of the ascending cut-offs. The PPV is undefined where no link is scored."""
    rows, scores, cutoffs = links[["a_row", "b_row"]].to_numpy(np.int64).T, np.asarray(scores), np.asarray(cutoffs)
    kept, scored, true = (at_or_above(scores, cutoffs, w) for w in (None, truth.decides(*rows), truth.holds(*rows)))
    counts = {"links": kept.astype(np.int64), "scored_links": scored.astype(np.int64)}
    return pd.DataFrame({"cutoff": cutoffs, **counts, "sensitivity": true / true_pairs, "ppv": ratio(true, scored)})


def balance_table(files: Files, truth: Truth) -> pd.DataFrame:
    """`compare_labelled`, on files that are already read."""
    tables = []
    for side, records, known in zip("ab", (files.a, files.b), truth.paired, strict=True):
        differences = standardised_differences(records, known, ~known)
        for field in files.fields:
            column = records[field.name]
            groups = {"reference": _describe(column, known, field), "other": _describe(column, ~known, field)}
            table = pd.DataFrame(groups).reset_index(names="statistic")
            tables.append(table.assign(file=side, field=field.name, standardised_difference=differences[field.name]))
    columns = ["file", "field", "statistic", "reference", "other", "standardised_difference"]
    return pd.concat(tables, ignore_index=True)[columns]


def _describe(column: pd.Series, group: Bools, field: Field) -> dict[str, float]:
    values = column[group]
    figures = {"records": float(len(values)), "share missing": values.isna().mean()}
    if field.kind == "exact" and column.nunique() <= _MOST_CATEGORIES:
        shares = values.value_counts(normalize=True).reindex(np.sort(column.dropna().unique()), fill_value=0)
        labels = shares.index.astype(str).str.removesuffix(".0")
        return figures | dict(zip("share " + labels, shares if len(values) else shares * np.nan, strict=True))
    if field.kind in ("number", "date"):
        numbers = values.dt.year if field.kind == "date" else values
        return figures | numbers.describe()[["mean", "std", "25%", "50%", "75%"]].to_dict()
    return figures
