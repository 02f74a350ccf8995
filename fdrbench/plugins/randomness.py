"""Seeds for tools that draw from numpy's global generator."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

_ONE_AT_A_TIME = threading.RLock()


@contextmanager
def global_seed(seed: int) -> Iterator[None]:
    """Seed the global generator for a while, and then give the user's own code its state back."""
    with _ONE_AT_A_TIME:
        state = np.random.get_state()  # noqa: NPY002
        np.random.seed(seed)  # noqa: NPY002
        try:
            yield
        finally:
            np.random.set_state(state)  # noqa: NPY002
