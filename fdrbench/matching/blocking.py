"""Users' blocking rules: a pair is a candidate when it agrees exactly on every field of some rule."""

from collections.abc import Sequence

import numpy as np

from fdrbench.arrays import Ints, ranges, row_keys
from fdrbench.errors import InputError

MOST_PAIRS = 200_000_000


def refuse_past_limit(pairs: int, cause: str, remedy: str) -> None:
    """Stop before a table of pairs too large for memory is built."""
    if pairs > MOST_PAIRS:
        raise InputError(f"{cause} {pairs:,} pairs, past the limit of {MOST_PAIRS:,}; {remedy}.")


def blocked_pairs(indexed: Ints, query: Ints, rules: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    """Pairs of rows that pass a rule, as (indexed row, query row), grouped by the second."""
    joins = [_join(indexed[:, rule], query[:, rule]) for rule in map(list, rules)]
    refuse_past_limit(
        sum(int(lengths.sum()) for _, _, lengths in joins),
        "The blocking rules give",
        "add a field to the loosest rule, or leave blocking to the automatic candidates",
    )
    keys = [
        np.repeat(np.arange(len(query)), lengths) * len(indexed) + order[ranges(starts, lengths)]
        for order, starts, lengths in joins
    ]
    query_row, indexed_row = np.divmod(np.unique(np.concatenate(keys)), len(indexed))
    return indexed_row.astype(np.int32), query_row


def _join(indexed: Ints, query: Ints) -> tuple[Ints, Ints, Ints]:
    """The indexed rows in key order, and the run of them that equals each query row."""
    indexed_keys, query_keys = row_keys(indexed), row_keys(query)
    order = np.argsort(indexed_keys)
    starts = np.searchsorted(indexed_keys[order], query_keys)
    lengths = np.searchsorted(indexed_keys[order], query_keys, side="right") - starts
    return order, starts, np.where(query.all(axis=1), lengths, 0)
