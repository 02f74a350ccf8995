"""One-to-one assignment: one step after any linker."""

import numpy as np
import pandas as pd

from fdrbench.arrays import Bools, Floats, Ints, kernel, scramble


def one_to_one(left: Ints, right: Ints, score: Floats, seed: int) -> Bools:
    """Which pairs survive when the best are taken first and each record is used once.

    Ties are broken by a seeded hash of the pair: at random, whatever the order of the pairs, and the same
    way in every run that meets the same tie.
    """
    if len(score) == 0:
        return np.zeros(0, bool)
    rank = pd.factorize(-score, sort=True, size_hint=4096)[0].astype(np.uint64)
    luck = scramble(scramble((left.astype(np.int64) << 32) | right) + np.uint64(seed))
    rank_bits = np.uint64(int(rank.max()).bit_length() + 1)
    return _take_in_order(np.argsort((rank << (np.uint64(64) - rank_bits)) | (luck >> rank_bits)), left, right)


@kernel
def _take_in_order(order: Ints, left: Ints, right: Ints) -> Bools:
    kept = np.zeros(len(order), np.bool_)
    left_used, right_used = np.zeros(left.max() + 1, np.bool_), np.zeros(right.max() + 1, np.bool_)
    for pair in order:
        if not (left_used[left[pair]] or right_used[right[pair]]):
            kept[pair] = left_used[left[pair]] = right_used[right[pair]] = True
    return kept
