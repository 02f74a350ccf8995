"""Padded letter pairs and triples of names, and the similarities that count them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Floats, Ints, kernel

_LETTER_BITS = 21
# Past the last Unicode code point, so that no text can hold it.
_PAD = 0x110000


@dataclass(frozen=True)
class Grams:
    """Text t has `tokens[starts[t]:starts[t + 1]]`. A gram that comes again in a text gets another token."""

    tokens: Ints
    starts: Ints

    @classmethod
    def of(cls, texts: Array, size: int) -> Grams:
        """The runs of `size` letters in each text, padded once at both ends. An empty text has none."""
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        starts = np.append(0, np.cumsum(np.where(lengths > 0, lengths + 3 - size, 0)))
        letters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
        grams, distinct = pd.factorize(_pack(letters, lengths, size, starts[-1]), size_hint=1 << 14)
        return cls(_number_repeats(grams, starts, len(distinct), np.zeros((len(grams), 2), np.int32)), starts)

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def distinct(self) -> int:
        return int(self.tokens.max(initial=-1)) + 1

    def overlap(self, left: Ints, right: Ints) -> Floats:
        """For pairs of texts, the grams that they share over the grams of the shorter."""
        return self._shared(left, right) / np.maximum(np.minimum(self.sizes[left], self.sizes[right]), 1)

    def dice(self, left: Ints, right: Ints) -> Floats:
        """For pairs of texts, the grams that they share over their mean number of grams."""
        return 2 * self._shared(left, right) / np.maximum(self.sizes[left] + self.sizes[right], 1)

    def _shared(self, left: Ints, right: Ints) -> Floats:
        return _count_shared(self.tokens, self.starts, self.distinct, left.astype(np.int64), right.astype(np.int64))


@kernel
def _pack(letters: Array, lengths: Ints, size: int, total: int) -> Ints:
    packed, filled, start = np.empty(total, np.int64), 0, 0
    kept = (1 << (_LETTER_BITS * (size - 1))) - 1
    for length in lengths:
        gram = np.int64(_PAD)
        for at in range(length + 1 if length else 0):
            gram = (gram & kept) << _LETTER_BITS | (np.int64(letters[start + at]) if at < length else _PAD)
            if at + 2 >= size:
                packed[filled] = gram
                filled += 1
        start += length
    return packed


@kernel
def _number_repeats(grams: Ints, starts: Ints, distinct: int, scratch: Ints) -> Ints:
    tokens = np.empty(len(grams), np.int32)
    last_text, repeat = scratch[:, 0], scratch[:, 1]
    for text in range(1, len(starts)):
        for at in range(starts[text - 1], starts[text]):
            token = grams[at]
            while last_text[token] == text:
                if repeat[token] == 0:
                    repeat[token] = distinct
                    distinct += 1
                token = repeat[token]
            tokens[at], last_text[token] = token, text
    return tokens


@kernel
def _count_shared(tokens: Ints, starts: Ints, distinct: int, left: Ints, right: Ints) -> Floats:
    shared, holder = np.zeros(len(left)), np.full(distinct, -1)
    for pair in range(len(left)):
        for at in range(starts[left[pair]], starts[left[pair] + 1]):
            holder[tokens[at]] = pair
        for at in range(starts[right[pair]], starts[right[pair] + 1]):
            shared[pair] += holder[tokens[at]] == pair
    return shared
