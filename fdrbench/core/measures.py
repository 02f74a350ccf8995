"""Measure typed fields in figures that hold no value."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Ints


@dataclass(frozen=True)
class Measures:
    """One field in one file. Shares other than `missing` are of the records that have a value."""

    present: int
    missing: float
    distinct: int
    #: The discriminating power: the entropy of the values. Each bit halves the records that agree by chance.
    bits: float
    #: The share whose value occurs in the other file.
    shared: float
    #: The share whose value occurs again in this file.
    repeated: float


def measure(a: pd.Series, b: pd.Series) -> tuple[Measures, Measures]:
    """One field's measures in A and in B."""
    codes, distinct = pd.factorize(np.concatenate([a.to_numpy(), b.to_numpy()]))
    in_a, in_b = (np.bincount(part + 1, minlength=len(distinct) + 1)[1:] for part in np.split(codes, [len(a)]))
    return _measures(in_a, in_b, len(a)), _measures(in_b, in_a, len(b))


def _measures(counts: Ints, other: Ints, records: int) -> Measures:
    present = int(counts.sum())
    shares = counts / max(present, 1)
    held = shares[counts > 0]
    return Measures(
        present=present,
        missing=1 - present / records,
        distinct=len(held),
        # Rounded, since the last digits of a sum depend on the order of the records.
        bits=round(float(held @ np.log2(1 / held)), 6),
        shared=int(counts[other > 0].sum()) / max(present, 1),
        repeated=int(counts[counts > 1].sum()) / max(present, 1),
    )
