"""The published estimators of Robach, Hof and van de Wiel (2025), unchanged.

Counts are summed over the repeats, and `share` is the number of decoys per real record. Where there are no
links the result is NaN, never 0.
"""

import numpy as np

from fdrbench.core.arrays import Floats, at_or_above, ratio


def fdr_ratio(decoy_links: Floats, real_links: Floats, share: float) -> Floats:
    """D (N_B / N_S) / R. It passes 1 exactly where the authors' condition 2 fails.

    >>> fdr_ratio(np.array([2.0, 0.0]), np.array([100.0, 0.0]), share=0.1).tolist()
    [0.2, nan]
    """
    return ratio(decoy_links / share, real_links)


def fdr_combined(decoy_links: Floats, real_links: Floats, share: float) -> Floats:
    """D (1 + N_B / N_S) / (R + D)."""
    return ratio(decoy_links * (1 + 1 / share), real_links + decoy_links)


def fdr_model(probabilities: Floats, thresholds: Floats) -> Floats:
    """What the linker itself claims: one minus the mean probability of the links at each threshold."""
    return ratio(at_or_above(probabilities, thresholds, 1 - probabilities), at_or_above(probabilities, thresholds))


def condition_2(decoy_links: Floats, real_links: Floats, share: float) -> np.ndarray:
    """Whether decoys are linked less often than real records, as the estimator assumes."""
    return decoy_links / share < real_links


def condition_3(decoy_links: Floats, false_links: Floats, share: float, pairs: float) -> Floats:
    """D / (N_A N_S) - FP / (N_A N_B), where `pairs` is N_A N_B times the number of repeats."""
    return (decoy_links / share - false_links) / pairs
