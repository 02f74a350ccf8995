"""An exact join of two lists of names on shared trigrams / trigrams of the shorter name.

If the shorter name may miss k of its trigrams, take k + 1 disjoint pairs of them, its *probes*: a name that
passes holds both halves of some probe. Probes are made of rare trigrams from different parts of the name, so
few other names hold one, even where every single trigram is common. Those few are then counted in full.
"""

from typing import NamedTuple

import numpy as np

from fdrbench.core.arrays import Array, Ints, in_threads, kernel
from fdrbench.core.limits import MOST_PAIRS, refuse_past_limit
from fdrbench.matching.grams import Grams
from fdrbench.matching.levels import bits_set

_TASKS = 64
_LEAST_NAMES_PER_TASK = 2000


class _Names(NamedTuple):
    tokens: Ints
    starts: Ints
    #: Each name's tokens, hashed into 128 bits. A bit that another name lacks is a trigram that it lacks.
    bits: Ints
    #: How many of a name's trigrams a longer name may lack.
    spare: Ints


class _Probes(NamedTuple):
    #: Name n has the probes from `starts[n]` to `starts[n + 1]`, each a rarer and a commoner token.
    starts: Ints
    name: Ints
    rarer: Ints
    commoner: Ints


def trigram_join(left: Array, right: Array, cutoff: float) -> tuple[Ints, Ints]:
    """Every pair of positions whose names' trigram overlap is at least `cutoff`, each once.

    >>> left, right = np.array(["ANA LOPEZ", "EVA RUIZ"]), np.array(["", "ANA LOPEZ DIAZ"])
    >>> trigram_join(left, right, 0.825)
    (array([0]), array([1]))
    """
    from scipy.sparse import csr_array

    grams = Grams.of(np.concatenate([left, right]), 3)
    needed = np.maximum(np.ceil(cutoff * grams.sizes - 1e-9), 1).astype(np.int64)
    names = _Names(grams.tokens, grams.starts, _hash_bits(grams.tokens, grams.starts), grams.sizes - needed)
    tasks = min(_TASKS, 1 + len(needed) // _LEAST_NAMES_PER_TASK)
    found: list[Ints] = []

    def join(shorter: range, longer: range, margin: int) -> None:
        starts = grams.starts[longer.start : longer.stop + 1]
        tokens = grams.tokens[starts[0] : starts[-1]]
        table = (np.ones(len(tokens), bool), tokens, (starts - starts[0]).astype(np.int32))
        holders = csr_array(table, (len(longer), grams.distinct + 1)).tocsc()
        probes = _Probes(*_choose_probes(names, shorter.start, shorter.stop, np.diff(holders.indptr)))
        order = np.argsort(probes.rarer.astype(np.int64) * grams.distinct + probes.commoner)
        by_token = np.append(0, np.cumsum(np.bincount(probes.rarer, minlength=grams.distinct))), order
        holding = holders.indptr, holders.indices + longer.start

        def search(task: int) -> None:
            found.append(_search(names, probes, by_token, holding, np.arange(task, grams.distinct, tasks), margin))
            refuse_past_limit(sum(map(len, found)), "Trigram blocking gives at least", "raise its cut-off")

        in_threads(search, tasks)

    sides = range(len(left)), range(len(left), len(needed))
    # Names of equal length are joined in the first pass only.
    join(sides[0], sides[1], 0)
    join(sides[1], sides[0], 1)
    pairs = np.sort(np.concatenate(found))
    return pairs >> 32, (pairs & 0xFFFFFFFF) - len(left)


@kernel
def _hash_bits(tokens: Ints, starts: Ints) -> Ints:
    bits = np.zeros((len(starts) - 1, 2), np.int64)
    for name in range(len(bits)):
        for at in range(starts[name], starts[name + 1]):
            bits[name, tokens[at] >> 6 & 1] |= 1 << (tokens[at] & 63)
    return bits


@kernel
def _choose_probes(names: _Names, first: int, last: int, frequency: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    starts = np.zeros(last + 1, np.int64)
    starts[first + 1 :] = np.cumsum(names.spare[first:last] + 1)
    owner, rarer, commoner = np.empty((3, starts[-1]), np.int32)
    rarity, rarest = np.empty((2, np.diff(names.starts).max() if last > first else 0), np.int64)
    for name in range(first, last):
        start, count, taken = names.starts[name], names.spare[name] + 1, 0
        size = names.starts[name + 1] - start
        for at in range(size):
            rarity[at] = frequency[names.tokens[start + at]] * size + at
        for at in range(size):
            rank = 0
            for other in range(size):
                rank += rarity[other] < rarity[at]
            rarest[taken] = names.tokens[start + at]
            taken += rank < 2 * count
        for n in range(count):
            # With too few trigrams to pair them all, a probe is one trigram twice.
            one, other = rarest[n], rarest[n + count if n + count < taken else n]
            probe = starts[name] + n
            owner[probe] = name
            rarer[probe], commoner[probe] = (one, other) if frequency[one] <= frequency[other] else (other, one)
    return starts, owner, rarer, commoner


@kernel
def _search(
    names: _Names, probes: _Probes, by_token: tuple[Ints, Ints], holding: tuple[Ints, Ints], tokens: Ints, margin: int
) -> Ints:
    """The passing pairs, packed in one integer each, whose first held probe has its rarer half in `tokens`."""
    found = [np.int64(0)][:0]
    (probe_starts, order), (holder_starts, holders) = by_token, holding
    runs, holder = np.zeros((len(probe_starts), 2), np.int32), np.full(len(probe_starts), -1, np.int32)
    for token in tokens:
        mine = order[probe_starts[token] : probe_starts[token + 1]]
        if len(mine) == 0:
            continue
        short = probes.name[mine]
        bits, spare = names.bits[short], names.spare[short]
        least_size = names.starts[short + 1] - names.starts[short] + margin
        for n in range(len(mine)):
            runs[probes.commoner[mine[-1 - n]], 0] = len(mine) - 1 - n
            runs[probes.commoner[mine[n]], 1] = n + 1
        for long in holders[holder_starts[token] : holder_starts[token + 1]]:
            start, end, marked = names.starts[long], names.starts[long + 1], False
            low, high = ~names.bits[long, 0], ~names.bits[long, 1]
            for at in range(start, end):
                for n in range(runs[names.tokens[at], 0], runs[names.tokens[at], 1]):
                    lacking = bits_set(bits[n, 0] & low) + bits_set(bits[n, 1] & high)
                    if (lacking > spare[n]) | (least_size[n] > end - start):
                        continue
                    if not marked:
                        for own in range(start, end):
                            holder[names.tokens[own]] = long
                        marked = True
                    if _passes_first_at(mine[n], names, probes, holder, long):
                        found.append(np.int64(min(short[n], long)) << 32 | max(short[n], long))
            if len(found) > MOST_PAIRS:
                return np.array(found)
        runs[probes.commoner[mine]] = 0
    return np.array(found)


@kernel
def _passes_first_at(probe: int, names: _Names, probes: _Probes, holder: Ints, long: int) -> bool:
    """Whether the probe's name passes with the name marked in `holder`, which holds none of its earlier probes."""
    short, lacking = probes.name[probe], 0
    for earlier in range(probes.starts[short], probe):
        if holder[probes.rarer[earlier]] == long and holder[probes.commoner[earlier]] == long:
            return False
    for at in range(names.starts[short], names.starts[short + 1]):
        lacking += holder[names.tokens[at]] != long
    return lacking <= names.spare[short]
