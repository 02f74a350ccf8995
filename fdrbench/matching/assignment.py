"""Assignment: one step after any linker, which gives the records of one file or of both a single partner."""

from typing import Literal

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Bools, Floats, Ints, kernel, scramble

#: How many of A may be linked to how many of B.
Assignment = Literal["one-to-one", "many-to-one", "one-to-many", "many-to-many"]


def assign(left: Ints, right: Ints, score: Floats, seed: int, single: tuple[bool, bool] = (True, True)) -> Bools:
    """Which pairs survive when the best are taken first. `single` says which sides may have only one partner.

    A pair may come again, as one person's records do, and then survives with its first. Ties are broken by a seeded
    hash of the pair: at random, whatever the order of the pairs, and the same way in every run that meets the same tie.
    """
    if len(score) == 0 or not any(single):
        return np.ones(len(score), bool)
    rank = pd.factorize(-score, sort=True, size_hint=4096)[0].astype(np.uint64)
    luck = scramble(scramble((left.astype(np.int64) << 32) | right) + np.uint64(seed))
    rank_bits = np.uint64(int(rank.max()).bit_length() + 1)
    return _take_in_order(np.argsort((rank << (np.uint64(64) - rank_bits)) | (luck >> rank_bits)), left, right, single)


@kernel
def _take_in_order(order: Ints, left: Ints, right: Ints, single: tuple[bool, bool]) -> Bools:
    kept = np.zeros(len(order), np.bool_)
    of_left, of_right = np.full(left.max() + 1, -1, np.int32), np.full(right.max() + 1, -1, np.int32)
    for pair in order:
        i, j = left[pair], right[pair]
        if not ((single[0] and of_left[i] not in (-1, j)) or (single[1] and of_right[j] not in (-1, i))):
            kept[pair], of_left[i], of_right[j] = True, j, i
    return kept
