"""The pairs of rows that pass blocking rules."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Bools, Ints, ranges, row_keys
from fdrbench.core.limits import refuse_past_limit
from fdrbench.matching.grams import Grams
from fdrbench.matching.rows import Rows, member_pairs
from fdrbench.matching.rules import BlockingRule, BlockingRules
from fdrbench.matching.trigrams import trigram_join
from fdrbench.matching.vocabulary import Vocabulary, full_names

_REMEDY = "add a field to the loosest rule, or leave blocking to the automatic candidates"
_NYSIIS_LETTERS = 6


class Blocker:
    """Applies rules to two tables of value codes. A pair passes a union if it passes any of its rules."""

    def __init__(self, vocabularies: Sequence[Vocabulary], indexed: Ints, query: Ints) -> None:
        self._vocabularies, self._codes = vocabularies, (indexed, query)

    def pairs(self, rules: BlockingRules) -> tuple[Ints, Ints]:
        """The passing pairs as (indexed row, query row), grouped by the second."""
        joins = [self._key_join(rule) for rule in rules if not rule.trigram]
        total = sum(int(lengths.sum()) for _, _, lengths in joins)
        refuse_past_limit(total, "The blocking rules give", _REMEDY)
        packed = [self._trigram_pairs(rule, total) for rule in rules if rule.trigram] + [
            np.repeat(np.arange(len(lengths)) << 32, lengths) | order[ranges(starts, lengths)]
            for order, starts, lengths in joins
        ]
        pairs = np.sort(np.concatenate(packed))
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        return (pairs & 0xFFFFFFFF).astype(np.int32), pairs >> 32

    def count(self, rules: BlockingRules) -> int:
        """How many pairs pass. A single rule of keys is counted without listing them, however many there are."""
        if len(rules) == 1 and not rules[0].trigram:
            return int(self._key_join(rules[0])[2].sum())
        return len(self.pairs(rules)[0])

    def passes(self, rules: BlockingRules, indexed_row: Ints, query_row: Ints) -> Bools:
        """Whether each of these pairs passes."""
        passing = np.zeros(len(indexed_row), bool)
        for rule in rules:
            similar = self._overlap(indexed_row, query_row) >= rule.trigram if rule.trigram else True
            passing |= similar & self._keys_equal(rule, indexed_row, query_row)
        return passing

    def _overlap(self, *rows: Ints) -> Array:
        texts = [texts[groups.of_record[row]] for (groups, texts), row in zip(self._full_names, rows, strict=True)]
        pairs = np.arange(len(rows[0]))
        return Grams.of(np.concatenate(texts), 3).overlap(pairs, pairs + len(pairs))

    def _trigram_pairs(self, rule: BlockingRule, others: int) -> Ints:
        (indexed, indexed_texts), (query, query_texts) = self._full_names
        left, right = trigram_join(indexed_texts, query_texts, rule.trigram)
        pairs = others + int(indexed.counts[left] @ query.counts[right])
        refuse_past_limit(pairs, "The blocking rules give", "raise the trigram cut-off, or block on other fields")
        indexed_row, query_row, _ = member_pairs(indexed, query, left, right)
        return (query_row << 32 | indexed_row)[self._keys_equal(rule, indexed_row, query_row)]

    def _key_join(self, rule: BlockingRule) -> tuple[Ints, Ints, Ints]:
        """The indexed rows in key order, and the run of them that equals each query row."""
        indexed, query = self._keys(rule)
        order = np.argsort(indexed)
        starts = np.searchsorted(indexed[order], query)
        lengths = np.searchsorted(indexed[order], query, side="right") - starts
        return order, starts, np.where(query != 0, lengths, 0)

    def _keys_equal(self, rule: BlockingRule, indexed_row: Ints, query_row: Ints) -> Bools:
        indexed, query = self._keys(rule)
        return (indexed[indexed_row] == query[query_row]) & (query[query_row] != 0)

    def _keys(self, rule: BlockingRule) -> list[Array]:
        """For both tables, one key a row for all that the rule wants equal. It is 0 if any of that is missing."""
        codes = np.concatenate(self._codes)
        columns = [np.ones(len(codes), np.int32), *codes.T[list(rule.equal)]]
        for method, field in rule.sounds:
            if field is None:
                (indexed, indexed_texts), (query, query_texts) = self._full_names
                texts = np.append(indexed_texts, query_texts)
                text = np.append(indexed.of_record, query.of_record + len(indexed))
            else:
                texts, text = self._vocabularies[field].texts, codes[:, field]
            columns.append(_sounds(method, texts)[text])
        table = np.column_stack(columns)
        return np.split(row_keys(table) * table.all(axis=1), [len(self._codes[0])])

    @cached_property
    def _full_names(self) -> list[tuple[Rows, Array]]:
        return [full_names(self._vocabularies, codes) for codes in self._codes]


def _sounds(method: str, texts: Array) -> Ints:
    """A number for each text's phonetic code, and 0 where it has none."""
    import jellyfish

    coders: dict[str, Callable[[str], str]] = {"soundex": jellyfish.soundex, "nysiis": jellyfish.nysiis}
    sounds = [coders[method](text.replace(" ", ""))[:_NYSIIS_LETTERS] or None for text in texts]
    return pd.factorize(np.array(sounds, dtype=object))[0] + 1
