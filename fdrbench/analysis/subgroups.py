"""The FDR within groups of links, from each link's own chance of being false."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fdrbench.core.arrays import ratio
from fdrbench.core.errors import InputError
from fdrbench.estimator.intervals import PARTS, bounds

_MOST_VALUES, _BANDS = 20, 5
_MOST_GROUPS = 1000


def banded(column: pd.Series, bands: int | None) -> pd.Series:
    """Numbers or dates as bands with about equal numbers of records, each named by its lowest and highest value."""
    if bands is None:
        bands = _BANDS if column.nunique() > _MOST_VALUES else 0
    if column.dtype.kind not in "iufM" or not 0 < bands < column.nunique():
        return column
    band = np.floor((column.rank(method="min").astype(float) - 1) * bands / column.count())
    ends = column.groupby(band).agg(["min", "max"]).convert_dtypes().astype(str)
    names = ends["min"].where(ends["min"] == ends["max"], ends["min"] + " to " + ends["max"])
    return pd.Series(pd.Categorical(band.map(names), names, ordered=True), column.index)


def fdr_by_group(groups: Mapping[str, tuple[str, pd.Series]], links: pd.DataFrame, noise: pd.DataFrame) -> pd.DataFrame:
    """`groups` gives each column's file, "a" or "b", and its value for each record. `noise` has a row per link."""
    sides = {side for side, _ in groups.values()}
    if len(sides) == 1:
        keys = pd.DataFrame({name: column for name, (_, column) in groups.items()})
        unit = links[f"{sides.pop()}_row"].to_numpy()
    else:
        # Groups that span both files have links, but no records of their own.
        keys = pd.DataFrame({name: column.array.take(links[f"{side}_row"]) for name, (side, column) in groups.items()})
        unit = np.arange(len(links))
    grouped = keys.groupby(list(keys), dropna=False, observed=True)
    records, group = grouped.size(), grouped.ngroup().to_numpy()[unit]
    if len(records) > _MOST_GROUPS:
        raise InputError(f"That gives {len(records):,} groups; merge values until there are {_MOST_GROUPS} or fewer.")

    count = np.bincount(group, minlength=len(records))
    total = {name: np.bincount(group, noise[name], len(records)).astype(np.float64) for name in PARTS}
    false = dict(zip(("fdr", "fdr_low", "fdr_high"), (total[PARTS[0]], *bounds(total, count)), strict=True))
    figures = {"records": np.nan if sides else records.to_numpy(), "links": count}
    table = pd.DataFrame(figures | {name: ratio(number, count) for name, number in false.items()})
    names = ["group"] if len(groups) == 1 else [f"{name}_value" if name in table else name for name in groups]
    return records.index.to_frame(index=False).set_axis(names, axis="columns").join(table)
