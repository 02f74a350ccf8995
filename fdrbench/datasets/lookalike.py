"""Two labelled files that look like the user's, cut from the larger of the two."""

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array
from fdrbench.core.fields import Field
from fdrbench.core.files import Files
from fdrbench.datasets.recording import mistype
from fdrbench.inputs.truth import Truth
from fdrbench.matching.levels import CLOSE, DIFFERENT, EQUAL, NEAR, SPELT
from fdrbench.matching.model import Model

# About ten metres.
_DEGREES_OFF = 1e-4


def lookalike_files(files: Files, model: Model, rng: np.random.Generator) -> tuple[Files, Truth]:
    """Files with the user's proportions, in which shared people disagree as often as `model` says.

    Every person is a real record of the large file, so dependence and households are kept, and no
    synthesiser is involved. The files are smaller than the user's, since that file must supply both.
    """
    small, large = files.small, files.large
    scale = len(large) / (len(small) + len(large) - model.matches)
    shared = int(scale * model.matches)
    size = max(int(scale * len(small)), shared, 1)
    people = rng.permutation(len(large))
    first, second = large.iloc[people[:size]], large.iloc[np.append(people[:shared], people[size:])]
    copies = {
        field.name: np.append(_with_errors(first[field.name][:shared], field, m, rng), first[field.name][shared:])
        for field, m in zip(files.fields, model.m, strict=True)
    }
    orders = [rng.permutation(len(side)) for side in (first, second)]
    frames = [
        pd.DataFrame(side).astype(large.dtypes).iloc[order].reset_index(drop=True)
        for side, order in zip((copies, second), orders, strict=True)
    ]
    a, b = files.orient(*frames)
    pairs = files.orient(*(np.argsort(order)[:shared] for order in orders))
    return Files(a, b, files.fields), Truth(*pairs, np.ones(len(a), bool), np.ones(len(b), bool))


def _with_errors(column: pd.Series, field: Field, m: Array, rng: np.random.Generator) -> Array:
    values = column.to_numpy().copy()
    levels = np.where(column.isna(), EQUAL, rng.choice(len(m), len(values), p=m / m.sum()))
    for row in np.flatnonzero((levels != EQUAL) & (levels != DIFFERENT)):
        steps = {CLOSE: 1, NEAR: 2}.get(levels[row], 3)
        if field.kind == "coordinates":
            north, east = np.array(values[row].split(), float) + rng.normal(0, _DEGREES_OFF * steps, 2)
            values[row] = f"{np.clip(north, -90, 90):.5f} {np.clip(east, -180, 180):.5f}"
        elif field.kind in SPELT:
            for _ in range(steps):
                values[row] = mistype(values[row], *(rng.random(3) * [0.8, 1, 1])) or values[row]
        else:
            values[row] += rng.choice([-steps, steps]) * (np.timedelta64(1, "D") if values.dtype.kind == "M" else 1)
    # Another record's value is often the same one, so draw again a few times.
    wrong, original = np.flatnonzero(levels == DIFFERENT), column.to_numpy()
    for _ in range(5):
        values[wrong] = rng.choice(original, len(wrong))
        wrong = wrong[values[wrong] == original[wrong]]
    return values
