"""Let synthetic decoys speak for the links in which the reference model sees no likeness.

A linker may know nicknames, crossed fields or word order. The model takes such links for chance. If they were, the
linker would make as many like them to decoys.
"""

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Bools, Floats, Ints
from fdrbench.matching.comparer import Agreements
from fdrbench.matching.levels import EQUAL

#: A likeness is faint below this likelihood ratio per record. It was fitted. Above it are the links to relatives,
#: which synthetic decoys lack.
LIKENESS = 0.05
#: The relative error of synthetic decoys as stand-ins for strangers: about the published formula's median error.
_DECOY_ERROR = 0.15
# A shortfall of decoy links counts from this many standard deviations.
_DEVIATIONS = 2.0
# Chance links in the best band of scores. Fewer could not show a shortfall.
_SMALLEST_BAND = 20.0
# The largest change of log odds, and enough halvings of it for five digits.
_MOST_SHIFT, _BISECTIONS = 40.0, 24


def imitable(pairs: Agreements) -> Bools:
    """Whether decoys can speak for such a pair.

    A decoy borrows its values, so it is never the only holder of one. And no linker can tell identical records apart,
    so a lack of decoys like them, as with placeholders, proves nothing.
    """
    possible = pairs.copies == 1
    for k, codes in enumerate(pairs.large.codes.T):
        possible &= (pairs.levels[:, k] != EQUAL) | (pairs.large.value_counts(k, 1)[codes[pairs.large_row]] > 1)
    return possible


def borne_out(false: Floats, chance: Floats, slices: Ints, decoy_links: Ints, unit: float) -> tuple[Floats, Floats]:
    """Equation 8: unexplained links' chances of being false, and the variance that the decoys' noise adds to each.

    `chance` is the part that decoys imitate, `slices` places each link by score, and `decoy_links` counts by slice.
    """
    band = bands(np.bincount(slices, chance, len(decoy_links)))
    expected = np.bincount(band[slices], chance, band.max() + 1)
    excess, noise = shortfall(expected, np.bincount(band, decoy_links), unit)
    per_chance = np.where(excess > 0, noise / (expected + 1e-9), 0)
    return lowered(false, chance, band[slices], excess), chance * per_chance[band[slices]]


def bands(expected: Array) -> Ints:
    """Group ascending slices of scores into bands, each with about as many chance links as all above it."""
    from_top = np.cumsum(expected[::-1])[::-1]
    return pd.factorize(np.floor(np.log2(np.maximum(from_top / _SMALLEST_BAND, 1))))[0]


def shortfall(expected: Array, decoy_links: Array, unit: float) -> tuple[Floats, Floats]:
    """By band, the `expected` chance links that decoys do not bear out, and the variance of those that they do.

    One decoy link stands for `unit` chance links. The shortfall is shrunk by the non-negative garrote (Breiman, 1995),
    so it is 0 unless it is clear, and nearly whole if it is large.

    >>> shortfall(np.array([100.0, 1000.0]), np.array([80.0, 0.0]), unit=1)[0].round(2).tolist()
    [0.0, 999.99]
    """
    seen = unit * decoy_links
    noise = unit**2 * (decoy_links + 1)
    variance, gap = noise + seen + 1 + (_DECOY_ERROR * seen) ** 2, np.maximum(expected - seen, 1e-9)
    return np.maximum(gap - _DEVIATIONS**2 * variance / gap, 0), noise


def lowered(false: Floats, chance: Floats, band: Ints, excess: Floats) -> Floats:
    """The chances of being `false`, with each band's odds divided until its `chance` links fall by its `excess`."""
    wanted = np.bincount(band, chance, len(excess)) - excess
    true = np.maximum(1 - false, 1e-12)
    low, high = np.zeros(len(excess)), np.where(excess > 0, _MOST_SHIFT, 0)
    for _ in range(_BISECTIONS * bool(excess.any())):
        middle = (low + high) / 2
        too_many = np.bincount(band, chance / (false + true * np.exp(middle)[band]), len(excess)) > wanted
        low, high = np.where(too_many, middle, low), np.where(too_many, high, middle)
    return false / (false + true * np.exp(high)[band])
