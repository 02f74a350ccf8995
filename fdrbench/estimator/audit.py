"""The design of an audit, and what its decisions show. `docs/method.md` has the equations.

Links are put in strata by their chance q of being false, and drawn at random within each. The strata follow from the
result alone, so rounds add up, and a sheet need not say how it was drawn.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fdrbench.core.arrays import Array, Bools, Floats, Ints
from fdrbench.estimator.intervals import Z

# These were chosen on real files, and on generated ones with false links that q cannot see.
_EDGES = np.array([0.02, 0.15, 0.85])
#: Strata are sampled as if their variance were this much more than q says, which hedges against a wrong q.
HEDGE = 0.02
#: The interval allows for this many more surprises in the most thinly sampled stratum.
SURPRISES = 2.0
#: The share of the reviews for the links below the headline, and the least share of q's own variance to assume.
_BELOW, _OF_MODEL = 0.1, 0.5
_BANDS = len(_EDGES) + 1

#: Sums one number per link over each of some sets of links.
Totals = Callable[[Array], Floats]
#: False links in each set: the estimate, and its bounds.
FalseCounts = tuple[Floats, Floats, Floats]


@dataclass(frozen=True)
class Audit:
    """Links, best first, of which the first `headline` are the ones that matter most."""

    chance: Floats
    headline: int
    #: Which were reviewed, and the finding: 1 for false, 0 for true, and NaN for unsure or not reviewed.
    reviewed: Bools
    false: Floats

    @cached_property
    def strata(self) -> Ints:
        return np.searchsorted(_EDGES, self.chance) + _BANDS * (np.arange(len(self.chance)) >= self.headline)

    def sample(self, size: int, rng: np.random.Generator) -> Ints:
        """The positions of more links to review, in random order."""
        strata = self.strata
        more = self._allocation(size) - self._by_stratum(self.reviewed).astype(np.int64)
        drawn = [
            rng.choice(np.flatnonzero((strata == h) & ~self.reviewed), n, replace=False) for h, n in enumerate(more)
        ]
        return rng.permutation(np.concatenate(drawn))

    def counts(self, total: Totals) -> FalseCounts:
        """Equations 13 and 14."""
        strata, error = self.strata, np.nan_to_num(self.false - self.chance)
        sizes, drawn = self._by_stratum(None), self._by_stratum(self.reviewed)
        weight, unsure = (sizes / np.maximum(drawn, 1))[strata], self.reviewed & np.isnan(self.false)
        errors, squares, doubts, left = (
            np.array([total(part * (strata == h)) for h in range(len(sizes))])
            for part in (error, error**2, self.chance * (1 - self.chance), ~self.reviewed)
        )
        n = np.maximum(drawn, 1)[:, None]
        variance = np.maximum(squares / n - (errors / n) ** 2, _OF_MODEL * doubts / np.maximum(sizes, 1)[:, None])
        down, up = self._reach(drawn, variance, left, self._by_stratum(self.chance + weight * error))
        # Unsure links, and strata with no review, may be all true or all false.
        open_ = np.where((drawn == 0)[strata], 1, weight * unsure)
        false = total(self.chance + weight * error)
        fewest, most = total(self.false == 1), total(self.false != 0)
        ends = false - down - total(open_ * self.chance), false, false + up + total(open_ * (1 - self.chance))
        low, estimate, high = (np.clip(end, fewest, most) for end in ends)
        return estimate, low, high

    def chances(self) -> Floats:
        """Each link's finding, or else its chance, moved by the mean error in its stratum."""
        errors = self._by_stratum(np.nan_to_num(self.false - self.chance)) / np.maximum(
            self._by_stratum(self.reviewed), 1
        )
        return np.where(np.isnan(self.false), np.clip(self.chance + errors[self.strata], 0, 1), self.false)

    def reviews_needed(self, half_width: float) -> int:
        """How many more reviews should bring the headline's interval within this much FDR to each side."""
        sizes, chance = self._by_stratum(None), self.chances()
        smoothed = np.where(self.reviewed, self.chance, chance)
        variance = (self._by_stratum(smoothed * (1 - smoothed)) / np.maximum(sizes, 1))[:, None]
        inside = (np.arange(len(sizes)) < _BANDS)[:, None]
        fewest, most = 0, int((~self.reviewed).sum())
        while fewest < most:
            drawn = self._allocation(middle := (fewest + most) // 2)
            down, up = self._reach(
                drawn, variance * inside, (sizes - drawn)[:, None] * inside, self._by_stratum(chance)
            )
            width = up[0] + min(down[0], chance[: self.headline].sum()) + sizes[:_BANDS] @ (drawn[:_BANDS] == 0)
            fewest, most = (fewest, middle) if width <= 2 * half_width * self.headline else (middle + 1, most)
        return most

    def _reach(self, drawn: Array, variance: Floats, left: Floats, false: Floats) -> tuple[Floats, Floats]:
        """How far the interval reaches down and up. `variance` and the links `left` are by stratum and set."""
        sizes = self._by_stratum(None)
        others = (sizes - drawn) / np.maximum(drawn, 1) * (drawn > 0)
        spread = Z**2 * (others * sizes) @ variance
        skew = (
            np.minimum(SURPRISES * others[:, None], left)
            * (1 - 2 * np.clip(false / np.maximum(sizes, 1), 0, 1))[:, None]
            / 2
        )
        down, up = (np.where(left > 0, sign * skew, -np.inf).max(axis=0) for sign in (-1, 1))
        down, up = (np.where(np.isfinite(side), side, 0) for side in (down, up))
        return down + np.sqrt(spread + down**2), up + np.sqrt(spread + up**2)

    def _allocation(self, more: int) -> Ints:
        """Each stratum's reviews once there are `more`. Each goes where it cuts the variance most."""
        sizes, drawn = self._by_stratum(None), self._by_stratum(self.reviewed).astype(np.int64)
        doubt = np.sqrt(sizes * (self._by_stratum(self.chance * (1 - self.chance)) + HEDGE * sizes)).reshape(2, _BANDS)
        worth = (doubt / (doubt.sum(axis=1, keepdims=True) + 1e-9) * [[1 - _BELOW], [_BELOW]]).ravel()
        turns = [np.arange(done, min(size, done + more)) for done, size in zip(drawn, sizes, strict=True)]
        stratum, turn = np.repeat(np.arange(len(sizes)), list(map(len, turns))), np.concatenate(turns)
        best = np.argsort(np.sqrt(turn * (turn + 1.0) + 1e-9) / worth[stratum], kind="stable")[:more]
        return drawn + np.bincount(stratum[best], minlength=len(sizes))

    def _by_stratum(self, values: Array | None) -> Floats:
        return np.bincount(self.strata, values, 2 * _BANDS).astype(np.float64)


def with_known(audit: Audit, variance: Floats, error: Floats, picked: bool) -> tuple[Floats, Floats, Floats]:
    """Each link's chance, variance and shared error, given findings for links that were not drawn at random.

    The rest move as far as the labelled links of their stratum clearly differ from their chances. They may be unlike
    those, so the error grows until the interval also holds them unmoved. Links that someone `picked` may have been
    picked for being false, which leaves fewer among the rest. So those stay, and the interval holds a move either way.
    """
    known, surprise = ~np.isnan(audit.false), np.nan_to_num(audit.false - audit.chance)
    count, rest, excess, noise = (
        np.bincount(audit.strata, part)[audit.strata] for part in (known, ~known, surprise, surprise**2)
    )
    # The non-negative garrote, as for synthetic decoys.
    clear = excess * np.maximum(1 - 4 * noise / (excess**2 + 1e-9), 0)
    moved = np.clip(audit.chance + clear / count.clip(1), 0, 1)
    chance = audit.chance if picked else moved
    back = np.abs(excess) / rest.clip(1) * (picked & (excess**2 > noise))
    other_error = np.maximum(np.abs(moved - audit.chance), back) * ~known / Z
    # An interval is the root of a sum of squares. This makes it reach as far past the other total as past its own.
    own, other = (np.bincount(audit.strata, part)[audit.strata] for part in (variance, other_error))
    other_error *= np.sqrt(1 + picked * 2 * np.sqrt(own) / (other + 1e-9))
    variance, error = np.maximum(variance, moved * (1 - moved)), np.hypot(error, other_error)
    return np.where(known, audit.false, chance), variance * ~known, error * ~known
