"""Logistic regression on groups, with a ridge penalty, by backfitting.

The model refits it in every round of EM, on millions of rows with an offset and fractional counts. scikit-learn has
no offset, and statsmodels needs a dense design.
"""

from collections.abc import Iterable

import numpy as np

from fdrbench.core.arrays import Floats, Ints, kernel

# Newton's step overshoots in a group whose rows are all near 0 or 1.
_LONGEST_STEP = 1.0


class Effects:
    """One effect on the log odds for each group of each term. A term gives every row its group, numbered from 0."""

    def __init__(self, terms: Iterable[Ints]) -> None:
        #: Most need only a byte a row.
        self.terms = [groups.astype(np.min_scalar_type(groups.max(initial=0))) for groups in terms]
        self._effects = [np.zeros(int(groups.max(initial=0)) + 1) for groups in self.terms]
        #: What each row's effects together multiply its odds by.
        self.factors: Floats = np.ones(len(self.terms[0]))

    def refit(self, odds: Floats, yes: Floats, no: Floats, ridge: float, sweeps: int) -> None:
        """Climb towards the maximum of sum(yes log p + no log(1 - p)) - ridge sum(effect^2) / 2.

        `odds` are those of p with no effects. Each sweep takes one Newton step for each term.

        >>> effects = Effects([np.array([0, 1])])
        >>> effects.refit(np.ones(2), yes=np.array([6.0, 1.0]), no=np.array([2.0, 2.0]), ridge=1e-9, sweeps=9)
        >>> effects.factors.round(6).tolist()
        [3.0, 0.5]
        """
        for _ in range(sweeps):
            for term, effects in zip(self.terms, self._effects, strict=True):
                groups = term.astype(np.int64)
                slope, curvature = _derivatives(groups, len(effects), odds, self.factors, yes, no)
                step = np.clip((slope - ridge * effects) / (curvature + ridge), -_LONGEST_STEP, _LONGEST_STEP)
                effects += step
                self.factors *= np.exp(step).take(groups)

    def factors_of(self, terms: Iterable[Ints]) -> Floats:
        """The factors of other rows, whose groups are numbered in the same way. A new group has no effect."""
        known = (np.append(effects, 0) for effects in self._effects)
        return np.exp(sum(effects.take(groups, mode="clip") for groups, effects in zip(terms, known, strict=True)))


@kernel
def _derivatives(
    groups: Ints, count: int, odds: Floats, factors: Floats, yes: Floats, no: Floats
) -> tuple[Floats, Floats]:
    slope, curvature = np.zeros(count), np.zeros(count)
    for row in range(len(groups)):
        against = 1 / (1 + odds[row] * factors[row])
        slope[groups[row]] += yes[row] * against - no[row] * (1 - against)
        curvature[groups[row]] += (yes[row] + no[row]) * against * (1 - against)
    return slope, curvature
