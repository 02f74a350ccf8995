"""Seeds derive from the user's one seed by name, so no component's draws depend on another's."""

import hashlib

import numpy as np


def derive_seed(seed: int, *names: str | int) -> int:
    """A seed for the named component. It has 31 bits, which R and every wrapped tool accept."""
    digest = hashlib.sha256("/".join(map(str, (seed, *names))).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1


def generator(seed: int, *names: str | int) -> np.random.Generator:
    """A random generator for the named component."""
    return np.random.default_rng(derive_seed(seed, *names))
