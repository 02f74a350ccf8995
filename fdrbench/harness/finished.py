"""Estimate for a finished table of pairs, whose linker cannot be run again."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.links import Scale
from fdrbench.inputs.columns import Tables, as_floats, find_column, has_column
from fdrbench.inputs.pairs import naming_columns, pair_rows
from fdrbench.inputs.read import Source, read_table
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.texts import Texts
from fdrbench.plugins.outputs import ScoredPairs

_TABLE = "The table of pairs"
_PROBABILITIES, _WEIGHTS = ("probability", "match_probability"), ("weight", "match_weight", "score")


def read_finished(pairs: Source, reading: Reading) -> pd.DataFrame:
    return read_table(pairs, _TABLE, reading.for_pairs(), bare=True)


def scored_pairs(
    table: pd.DataFrame, tables: Tables, reading: Reading, score: str | None, cuts: Sequence[float]
) -> ScoredPairs:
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
    return ScoredPairs(best.index.to_numpy() >> 32, best.index.to_numpy() & 0xFFFFFFFF, best.to_numpy(), scale)
