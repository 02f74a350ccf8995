"""How far each link's chance of being false may be off: equations 9 and 10 of `docs/method.md`."""

import numpy as np

from fdrbench.core.arrays import Bools, Floats
from fdrbench.estimator.real_decoys import RELATIVES, Posterior

# All were fitted to the errors on real files, and rounded.
#: False links come in clusters, so their number varies this many times as much as that of independent ones.
CLUSTERING = 1.5
#: The shared error, as shares of: a link's doubt, what each kind of decoy changed, and its chance of joining two
#: singles, where its likeness is faint and where synthetic decoys copy.
OF_DOUBT, OF_REAL, OF_SYNTHETIC, OF_FAINT, OF_COPYING = 0.08, 0.2, 0.5, 0.15, 0.5
#: The same, as a share of what rests on guessing which records are one person's.
OF_GROUPING = 0.3


def own_variance(false: Floats, posterior: Posterior) -> Floats:
    """What each link adds alone: its own luck, and its part of the real decoys' sampling noise."""
    return false * (1 - false) * (CLUSTERING + posterior.weight * posterior.states.singles_share)


def shared_error(false: Floats, posterior: Posterior, faint: Bools, copying: float, unchecked: Bools) -> Floats:
    """The standard error that each link shares with all the others, because the model may be wrong.

    `unchecked` links are unexplained, and no synthetic decoys can speak for them. They may all be true.
    """
    singles = posterior.states.singles_share
    parts = (
        OF_DOUBT * false * (1 - false) * np.sqrt(1 + posterior.weight * singles),
        OF_REAL * (posterior.false - posterior.reference),
        OF_SYNTHETIC * np.sqrt(np.maximum(posterior.false - false, 0) * false),
        OF_FAINT * false * singles * faint,
        OF_COPYING * np.sqrt(copying) * false * singles,
        OF_GROUPING * posterior.duplicate,
        posterior.namesake / 2,
        # Up to this much is the floor for relatives, which a file may lack.
        np.clip(false - posterior.reference, 0, RELATIVES) / 2,
        false * unchecked / 2,
    )
    return np.sqrt(sum(part**2 for part in parts))
