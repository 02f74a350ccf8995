"""Estimate for a finished table of pairs, whose linker cannot be run again."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from fdrbench.errors import InputError
from fdrbench.fields import FieldsLike, parse_fields
from fdrbench.harness.assess import assess
from fdrbench.harness.linking import as_links
from fdrbench.harness.settings import Settings
from fdrbench.harness.trial import Trial
from fdrbench.inputs.columns import Tables, as_floats, find_column, has_column
from fdrbench.inputs.load import needed_tables, type_files
from fdrbench.inputs.pairs import naming_columns, pair_rows
from fdrbench.inputs.read import Source, read_table
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.texts import Texts
from fdrbench.inputs.truth import TruthLike
from fdrbench.matching.assignment import Assignment
from fdrbench.plugins.outputs import Pairs, Scale
from fdrbench.results.result import Result
from fdrbench.validation import validated

_TABLE = "The table of pairs"
_PROBABILITIES, _WEIGHTS = ("probability", "match_probability"), ("weight", "match_weight", "score")


def evaluate(
    a: Source,
    b: Source,
    fields: FieldsLike,
    pairs: Source,
    thresholds: Iterable[float] | None = None,
    *,
    truth: TruthLike = None,
    person: str | None = None,
    score: str | None = None,
    assignment: Assignment = "many-to-many",
    seed: int = 0,
    reading: Reading | None = None,
) -> Result:
    """Estimate the share of false links in a finished table of `pairs`, from the two whole files that were linked.

    `pairs` has `a_row` and `b_row` or, with `reading.ids`, `a_id` and `b_id`. Its scores are in the column `score`
    names, or in one called `probability`, `weight` or `score`; it need have none. No linker runs, so there are no
    synthetic decoys. `fields` should include all that the linker used.

    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=1000, size_b=1500, power=0.3)
    >>> pairs = fdrbench.link(files.a, files.b, files.fields, linker="exact")[["a_row", "b_row"]]
    >>> row = evaluate(files.a, files.b, files.fields, pairs, truth="id").headline
    >>> bool(row.fdr_low < row.true_fdr < row.fdr_high)
    True
    """
    arguments = {"linker": "unknown", "synthesiser": "none", "thresholds": thresholds, "assignment": assignment}
    settings = validated(Settings, arguments | {"seed": seed}, "evaluate").assigning(one_to_one=False)
    parsed, reading = parse_fields(fields), Reading.of(reading, person)
    table = read_table(pairs, _TABLE, reading.for_pairs(), bare=True)
    tables = needed_tables(a, b, parsed, truth, reading)
    files, labels = type_files(tables, parsed, truth, reading)
    found = _pairs(table, tables, reading, score, settings.thresholds or ())
    return assess(Trial(files, found.scale, as_links(found, files, None, settings).best_first()), settings, labels)


def _pairs(table: pd.DataFrame, tables: Tables, reading: Reading, score: str | None, cuts: Sequence[float]) -> Pairs:
    """A row that lacks one of its records is an unlinked one. A pair that comes twice keeps its better score."""
    named = [
        Texts.of(find_column(table, name, _TABLE)).known for name in naming_columns(table, _TABLE, tables, reading)
    ]
    table = table[np.all([texts.counts[texts.codes] > 0 for texts in named], axis=0)]
    a_row, b_row = pair_rows(table, _TABLE, tables, reading)
    usual = (*_PROBABILITIES, *_WEIGHTS) if all(0 <= cut <= 1 for cut in cuts) else (*_WEIGHTS, *_PROBABILITIES)
    name = score or next((name for name in usual if has_column(table, name)), None)
    scores = as_floats(find_column(table, name, _TABLE)).to_numpy() if name else np.ones(len(table))
    scale: Scale = "probability" if (name or "").casefold() in _PROBABILITIES else "weight"
    if bad := np.count_nonzero(np.isnan(scores) | ((scale == "probability") & ((scores < 0) | (scores > 1)))):
        raise InputError(
            f"{_TABLE} has {bad:,} values of {name!r} that are blank, no number or no probability; "
            "fill them, and call scores on any other scale 'weight'."
        )
    # A weight is infinite where its probability was rounded to 0 or 1.
    finite = np.append(scores[np.isfinite(scores)], 0)
    scores = np.clip(scores, finite.min() - 1, finite.max() + 1)
    best = pd.Series(scores).groupby(a_row << 32 | b_row).max()
    return Pairs(best.index.to_numpy() >> 32, best.index.to_numpy() & 0xFFFFFFFF, best.to_numpy(), scale)
