"""Compare blocking rules on labelled files, and choose the trigram cut-off by the paper's loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.fields import FieldsLike
from fdrbench.core.glossary import documented
from fdrbench.core.validation import validated
from fdrbench.inputs.load import labelled_files
from fdrbench.inputs.read import Source
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.truth import TruthLike
from fdrbench.matching.blocking import Blocker
from fdrbench.matching.comparer import Comparer
from fdrbench.matching.rules import (
    LEAST_CUTOFF,
    PHONETIC_CODES,
    TRIGRAM_CUTOFF,
    BlockingRule,
    BlockingRules,
    parse_rules,
)
from fdrbench.names.spanish import CLEANERS, Language
from fdrbench.plugins.contracts import Options
from fdrbench.plugins.rules import WrittenRules
from fdrbench.report.charts import Chart
from fdrbench.report.step_charts import blocking_charts
from fdrbench.results.output import Contents, Output

Row = dict[str, Any]

_STEP = 0.05


class _Options(Options):
    #: Unions of rules, by their text.
    rules: dict[str, WrittenRules]
    language: Language


@dataclass(frozen=True, repr=False, eq=False)
class BlockingReport(Output):
    """For each rule: its `pairs`, pairs `completeness`, complexity `reduction` and `loss`.

    Attributes
    ----------
    table : DataFrame
        One row per rule.
    cutoff : float
        The trigram cut-off with the least loss.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("mexico", size_a=1200, size_b=600, power=0.01)
    >>> report = fdrbench.names.blocking_report(files.a, files.b, files.fields, "id")
    >>> 0.5 <= report.cutoff <= 1
    True
    """

    kind = "a blocking report"

    table: pd.DataFrame
    cutoff: float

    def charts(self) -> dict[str, Chart]:
        return blocking_charts(self.table, self.cutoff)

    def _contents(self) -> Contents:
        return {"cutoff": self.cutoff}, {"blocking.csv": self.table, **self._figure_files()}

    def __repr__(self) -> str:
        return f"The trigram cut-off with the least loss is {self.cutoff:g}."


def blocking_loss(completeness: float, reduction: float) -> float:
    """Equation 1 of Quezada-Sánchez and others (2022), from two shares.

    >>> round(blocking_loss(0.9591, 0.999994), 4)
    0.0709
    """
    return 50 * (100 - 100 * reduction) + 0.01 * (100 - 100 * completeness)


@documented
def blocking_report(
    a: Source,
    b: Source,
    fields: FieldsLike,
    truth: TruthLike,
    rules: str | Sequence[str] = (),
    *,
    language: str = "es",
    reading: Reading | None = None,
) -> BlockingReport:
    """Score trigram blocking at each cut-off, beside other rules. Partial labels will do.

    Parameters
    ----------
    rules : list of str, optional
        Each is written as the option `blocking` of `fs`, and may be a union. By default they are Soundex and NYSIIS
        of the full name, and each field that is not a name.
    language : {"es", "any"}
        Whether to clean names by the rules for Spanish.

    Returns
    -------
    BlockingReport
        The scores, and the cut-off with the least loss of [1]_.

    References
    ----------
    {quezada}

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("mexico", size_a=1200, size_b=600, power=0.01)
    >>> report = fdrbench.names.blocking_report(files.a, files.b, files.fields, "id")
    >>> 0.5 <= report.cutoff <= 1
    True
    """
    files, labels = labelled_files(a, b, fields, truth, reading)
    if all(field.kind != "name" for field in files.fields):
        raise InputError("A blocking report needs a name field; mark it in the fields, as in surname:name.")
    usual = {term: [[term]] for term in (*PHONETIC_CODES, *(each.name for each in files.fields if each.kind != "name"))}
    given = {text: text for text in ([rules] if isinstance(rules, str) else rules)}
    options = validated(_Options, {"rules": given or usual, "language": language}, "the blocking report")
    rivals = {text: parse_rules(union, files.fields) for text, union in options.rules.items()}
    comparer = Comparer(files.a, files.fields, CLEANERS[options.language])
    codes = [rows.codes[rows.of_record] for rows in (comparer.rows, comparer.rows_of(files.b))]
    blocker = Blocker(comparer.vocabularies, *codes)

    def score(text: str, union: BlockingRules, cutoff: float = np.nan) -> Row:
        pairs = blocker.count(union)
        completeness = blocker.passes(union, labels.a_row, labels.b_row).mean()
        reduction = 1 - pairs / (len(files.a) * len(files.b))
        figures = {"completeness": completeness, "reduction": reduction, "loss": blocking_loss(completeness, reduction)}
        return {"rule": text, "cutoff": cutoff, "pairs": pairs, **figures}

    trigrams = _search_cutoffs(lambda cutoff: score(f"trigram:{cutoff:g}", (BlockingRule(trigram=cutoff),), cutoff))
    best = min(trigrams, key=itemgetter("loss"))
    return BlockingReport(pd.DataFrame(trigrams + [score(*rival) for rival in rivals.items()]), best["cutoff"])


def _search_cutoffs(score: Callable[[float], Row]) -> list[Row]:
    """Score steps down from 1, and then the midpoint of the best two. The highest cut-off comes first."""
    rows: list[Row] = []
    for cutoff in np.arange(1, LEAST_CUTOFF - _STEP / 2, -_STEP).round(2).tolist():
        try:
            rows.append(score(cutoff))
        except InputError:
            # A cut-off that gives too many pairs could not be used for linking either.
            if len(rows) < 2:
                raise
            break
        # Lower cut-offs give more pairs still, so even with every true pair they could not be in the best two.
        if cutoff < TRIGRAM_CUTOFF and blocking_loss(1, rows[-1]["reduction"]) > sorted(row["loss"] for row in rows)[1]:
            break
    first, second = sorted(rows, key=itemgetter("loss"))[:2]
    middle = round((first["cutoff"] + second["cutoff"]) / 2, 3)
    if all(row["cutoff"] != middle for row in rows):
        rows.append(score(middle))
    return sorted(rows, key=itemgetter("cutoff"), reverse=True)
