"""The two files as one linker meets them, with or without decoys."""

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Bools, Ints, first_rows
from fdrbench.core.dates import is_partial
from fdrbench.core.files import Files, Given
from fdrbench.harness.decoys import Draw
from fdrbench.inputs.given import family
from fdrbench.plugins.contracts import Values


def view(files: Files, values: Values, draw: Draw | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A and B. They are copies, so that a linker which edits its inputs cannot affect the next run."""
    if values == "cleaned":
        large = files.placeholders.blanked(draw.augment(files.large)) if draw else files.known.large.copy()
        return files.orient(files.known.small.copy(), large)
    in_small, in_large = files.orient(*files.given)
    small, large = in_small.records.copy(), _augmented(in_large, files.large, draw) if draw else in_large.records.copy()
    if values == "typed":
        small = _typed(files, files.small, small)
        large = _typed(files, draw.augment(files.large) if draw else files.large, large)
    return files.orient(small, large)


def _typed(files: Files, typed: pd.DataFrame, given: pd.DataFrame) -> pd.DataFrame:
    """The typed fields, with texts and lists as the user wrote them. So are faulty dates in a field with no kind."""
    typed = typed.copy()
    for field in files.fields:
        column, name = typed[field.name], field.name
        faulty = any(files.unreadable.get(name, ())) or any(is_partial(file[name]).any() for file in (files.a, files.b))
        written = name in given and family(given[name]) in ("string", "list")
        if written and (column.dtype.kind == "O" or (faulty and field.kind == "exact")):
            blank = column.isna() if column.dtype.kind == "O" else given[name].isna()
            typed[name] = pd.Series(np.where(blank, np.array(None), given[name]), dtype=object)
        elif faulty:
            typed[name] = column.mask(is_partial(column))
    return typed


def _augmented(given: Given, typed: pd.DataFrame, draw: Draw) -> pd.DataFrame:
    """Each decoy writes a value as a real record that holds it does, so that nothing in its form gives it away."""
    columns = {}
    for (name, real), field in zip(given.records.items(), given.fields, strict=True):
        donors = np.full(len(draw.records), -1) if draw.donors is None else draw.donors[:, list(typed).index(field)]
        holders, new = _holders(draw.records[field], typed[field], donors)
        values = real.take(np.append(np.arange(len(real)), holders)).reset_index(drop=True)
        plain = isinstance(real.dtype, np.dtype | pd.StringDtype) and real.dtype.kind == typed[field].dtype.kind
        if new.any() and name == field and plain and family(real) == family(typed[field]):
            values.iloc[len(real) + np.flatnonzero(new)] = draw.records[field][new].astype(real.dtype).to_numpy()
        columns[name] = values.take(draw.order).reset_index(drop=True)
    return pd.DataFrame(columns)


def _holders(decoys: pd.Series, real: pd.Series, donors: Ints) -> tuple[Ints, Bools]:
    """For each decoy, a real record with its value or else the next in order, and whether it has none."""
    holders, new, wanted = donors.copy(), np.zeros(len(donors), bool), np.flatnonzero(donors < 0)
    if len(wanted):
        codes, _ = pd.factorize(pd.concat([real, decoys.iloc[wanted]]), sort=True, use_na_sentinel=False)
        held, position = np.unique(codes[: len(real)], return_inverse=True)
        nearest = np.minimum(np.searchsorted(held, codes[len(real) :]), len(held) - 1)
        holders[wanted], new[wanted] = first_rows(position, len(held))[nearest], held[nearest] != codes[len(real) :]
    return holders, new
