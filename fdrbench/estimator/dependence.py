"""How much commoner a likeness is between strangers than independent fields would make it.

People of one age also share education and marital status. A model that takes those agreements for separate pieces of
evidence finds too many matches. A latent class model of the large file measures the overlap between them.
"""

from dataclasses import dataclass

import numpy as np

from fdrbench.core.arrays import Array, Floats, Ints, filled, first_rows, in_threads, kernel, ratio
from fdrbench.matching.comparer import Agreements, Comparer
from fdrbench.matching.levels import DIFFERENT, MISSING
from fdrbench.matching.rows import Rows

# These bound the time of the fit.
MOST_BANDS, _MOST_CLASSES, _MOST_FITTED, _ROUNDS = 24, 64, 10_000, 40
# The records for each class, and its pseudo-count, spread as the whole file is. Both were set on generated files.
_RECORDS_PER_CLASS, _SMOOTHING = 25, 12.0


@dataclass(frozen=True)
class RowClasses:
    """What the model makes of each row of a file."""

    #: `[row, field]`: the band of each value, and 0 where it is missing.
    bands: Ints
    #: The likeliest class.
    classes: Ints
    #: How many times commoner the row is than independent fields would make it.
    lifts: Floats


class Dependence:
    """Two models, each of half the large file. A record is judged by the one that has not seen it."""

    def __init__(self, comparer: Comparer, comparison: Agreements, frequencies: Floats) -> None:
        small, large = comparison.small, comparison.large
        self._small, self._large = np.zeros_like(small.codes), np.zeros_like(large.codes)
        for k, values in enumerate(comparison.values):
            band = _bands(comparer.vocabularies[k].ranks[:values], large.value_counts(k, values))
            self._small[:, k], self._large[:, k] = band[small.codes[:, k]], band[large.codes[:, k]]
        self._frequencies = frequencies[np.arange(len(frequencies)), small.codes]
        place = np.random.default_rng(0).permutation(large.records)
        self._other_half = 1 - place[first_rows(large.of_record, len(large))] % 2

        def fit(half: int) -> tuple[Floats, Floats]:
            records = large.of_record[(place % 2 == half) & (place < 2 * _MOST_FITTED)]
            return _fit_classes(Rows.from_codes(list(self._large[records].T)), classes)

        classes = min(_MOST_CLASSES, 1 + large.records // (2 * _RECORDS_PER_CLASS))
        self._shares, self._ratios = map(np.array, zip(*in_threads(fit, 2), strict=True))

    @property
    def profiles(self) -> tuple[RowClasses, RowClasses]:
        """Those of the small file and of the large."""
        small, large = (
            RowClasses(bands, *_likeliest(bands, self._shares[0], self._ratios[0]))
            for bands in (self._small, self._large)
        )
        return small, large

    def lifts(self, pairs: Agreements) -> Floats:
        """For each pair, how many times likelier a stranger is to agree in its way than if fields were independent."""

        def of(part: slice) -> Floats:
            rows = pairs.small_row[part].astype(np.int64), self._other_half[pairs.large_row[part]]
            return _lifts(pairs.levels[part], *rows, self._small, self._frequencies, self._shares, self._ratios)

        return filled(of, len(pairs.levels))


def _bands(ranks: Ints, counts: Array) -> Ints:
    """Each value's band, from 1: its own if there are few, and otherwise one of neighbouring values. Missing is 0."""
    position: Array = np.unique(ranks[1:], return_inverse=True)[1]
    totals = np.bincount(position, counts[1:])
    if len(totals) > MOST_BANDS:
        position = ((np.cumsum(totals) - totals / 2) * MOST_BANDS // (totals.sum() + 1))[position]
    return np.append(0, position + 1).astype(np.int32)


def _fit_classes(rows: Rows, classes: int) -> tuple[Floats, Floats]:
    """EM. Gives each class's share, and `[field, band, class]`: how many times commoner a band is in a class."""
    shares = np.full(classes, 1 / classes)
    ratios = np.random.default_rng(0).gamma(2, 0.5, (rows.codes.shape[1], MOST_BANDS + 1, classes))
    for _ in range(_ROUNDS):
        totals = _class_totals(rows.codes, rows.counts, shares, ratios)
        shares, known = (totals[0].sum(axis=0) + 1) / (rows.records + classes), totals[:, 1:]
        present, overall = known.sum(axis=1, keepdims=True), known.sum(axis=2, keepdims=True)
        # A band that this half lacks is equally rare in every class.
        scaled = np.where(overall > 0, known * ratio(present.sum(axis=2, keepdims=True), overall), present)
        ratios[:, MISSING], ratios[:, 1:] = 1, (scaled + _SMOOTHING) / (present + _SMOOTHING)
    return shares, ratios


@kernel
def _class_totals(bands: Ints, counts: Ints, shares: Floats, ratios: Floats) -> Floats:
    """`[field, band, class]`: the expected number of records."""
    totals, chances = np.zeros(ratios.shape), np.empty(len(shares))
    for row in range(len(bands)):
        _weigh_classes(chances, bands[row], shares, ratios)
        weight = counts[row] / chances.sum()
        for k in range(len(ratios)):
            tally = totals[k, bands[row, k]]
            for c in range(len(shares)):
                tally[c] += weight * chances[c]
    return totals


@kernel
def _likeliest(bands: Ints, shares: Floats, ratios: Floats) -> tuple[Ints, Floats]:
    classes, lifts, chances = np.zeros(len(bands), np.int64), np.empty(len(bands)), np.empty(len(shares))
    for row in range(len(bands)):
        _weigh_classes(chances, bands[row], shares, ratios)
        for c in range(len(shares)):
            if chances[c] > chances[classes[row]]:
                classes[row] = c
        lifts[row] = chances.sum()
    return classes, lifts


@kernel
def _weigh_classes(chances: Floats, bands: Ints, shares: Floats, ratios: Floats) -> None:
    """Fill `chances` in proportion to each class's chance of holding a row with these bands."""
    for c in range(len(shares)):
        chances[c] = shares[c]
    for k in range(len(ratios)):
        commoner = ratios[k, bands[k]]
        for c in range(len(shares)):
            chances[c] *= commoner[c]


@kernel
def _lifts(
    levels: Array, small_row: Ints, half: Ints, bands: Ints, frequencies: Floats, shares: Floats, ratios: Floats
) -> Floats:
    lifts, terms = np.zeros(len(levels)), np.empty(shares.shape[1])
    for pair in range(len(levels)):
        row = small_row[pair]
        for c in range(len(terms)):
            terms[c] = shares[half[pair], c]
        for k in range(levels.shape[1]):
            if levels[pair, k] != MISSING:
                commoner, share = ratios[half[pair], k, bands[row, k]], min(frequencies[row, k], 0.999)
                # Where the values differ, this is the chance of that in a class, over the chance in the file.
                base, slope = (1 / (1 - share), share / (share - 1)) if levels[pair, k] == DIFFERENT else (0.0, 1.0)
                for c in range(len(terms)):
                    terms[c] *= max(base + slope * commoner[c], 0.01)
        lifts[pair] = terms.sum()
    return lifts
