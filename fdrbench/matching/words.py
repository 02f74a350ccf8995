"""Free text, compared by the words that it shares, each weighted by its rarity."""

import re
from typing import Any

import numpy as np
import pandas as pd

from fdrbench.core.arrays import PAIRS_PER_TASK, Array, Ints, in_chunks, scramble
from fdrbench.matching.levels import CLOSE, COSINES, DIFFERENT, fold

# Words are hashed into this many columns, so that new ones need no place in a dictionary.
_COLUMNS = 2**22
# A word with more holders than this leads to no candidates, which bounds the time. A text keeps its best few.
_MOST_HOLDERS, _MOST_KEPT = 100, 6
# The mean number of words in free text. A given name or a surname has fewer.
_WORDS_OF_TEXT = 2.8
# Marks inside a word go, since one file writes KX-TG9341 and the other KXTG9341.
_INSIDE, _WORD = re.compile(r"(?<=\w)[-'./](?=\w)"), re.compile(r"\w+")


def words_of(text: str) -> str:
    """The words in lower case, without accents or punctuation.

    >>> words_of("Café, KX-TG9341 (black)")
    'cafe kxtg9341 black'
    """
    return " ".join(_WORD.findall(_INSIDE.sub("", fold(text))))


def are_wordy(texts: Array) -> bool:
    """Whether these values have as many words as free text has."""
    return sum(str(text).count(" ") + 1 for text in texts) >= _WORDS_OF_TEXT * max(len(texts), 1)


class Words:
    """A unit vector for each text, by its code. The first texts added set the words' weights."""

    def __init__(self) -> None:
        self._vectors: Any = None

    def add(self, texts: Array) -> Ints:
        """Take the texts of the next codes, and return each one's set of words, hashed into 64 bits."""
        from scipy import sparse

        words = pd.Series(texts, dtype=object).str.split().explode()
        row, column = words.index.to_numpy(), (pd.util.hash_array(words.to_numpy(object)) % _COLUMNS).astype(np.int64)
        vectors = sparse.csr_array((np.ones(len(row), np.float32), (row, column)), (len(texts), _COLUMNS))
        vectors.sum_duplicates()
        if self._vectors is None:
            self._holders, self._texts = np.bincount(vectors.indices, minlength=_COLUMNS).astype(np.int32), len(texts)
            self._vectors = sparse.csr_array((1, _COLUMNS), dtype=np.float32)
        vectors.data = np.log1p(self._texts / (self._holders[vectors.indices] + 1)).astype(np.float32)
        vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
        self._vectors = sparse.vstack([self._vectors, vectors], "csr")
        traits = np.zeros(len(texts), np.int64)
        np.bitwise_or.at(traits, row, np.int64(1) << (scramble(column) >> np.uint64(58)).astype(np.int64))
        return traits

    def levels(self, left: Ints, right: Ints) -> Array:
        """The levels of pairs of unequal texts."""

        def of(part: slice) -> Array:
            return (self._vectors[left[part]] * self._vectors[right[part]]).sum(axis=1)

        grade = np.searchsorted(-np.array(COSINES), -np.concatenate(in_chunks(of, len(left), PAIRS_PER_TASK)))
        return np.where(grade < len(COSINES), CLOSE + grade, DIFFERENT)

    def nearest(self, indexed: Ints, query: Ints) -> tuple[Ints, Ints]:
        """Pairs of positions in two columns of codes: for each query, those that share most of its rarer words."""
        postings = self._vectors[indexed]
        postings.data[np.bincount(postings.indices)[postings.indices] > _MOST_HOLDERS] = 0
        postings.eliminate_zeros()
        postings = postings.T.tocsr()

        def of(part: slice) -> Array:
            shared = (self._vectors[query[part]] @ postings).tocoo()
            order = np.lexsort((shared.col, -shared.data, shared.row))
            row, column = shared.row[order], shared.col[order]
            best = np.arange(len(row)) - np.searchsorted(row, row) < _MOST_KEPT
            return np.array([column[best], row[best] + part.start])

        found = np.hstack(in_chunks(of, len(query)))
        return found[0], found[1]
