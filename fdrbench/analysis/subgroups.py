"""Both errors within groups of links, from each link's own chance of being false."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Array, Floats, ratio
from fdrbench.core.errors import InputError
from fdrbench.estimator.estimate import Estimate
from fdrbench.estimator.missed import missed_links, recall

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


def fdr_by_group(groups: Mapping[str, tuple[str, pd.Series]], result: Estimate, row: pd.Series) -> pd.DataFrame:
    """`groups` gives each column's file, "a" or "b", and its value for each record."""
    links, sides = result.links, {side for side, _ in groups.values()}
    if len(sides) == 1:
        keys = pd.DataFrame({name: column for name, (_, column) in groups.items()})
        unit = links[f"{min(sides)}_row"].to_numpy()
    else:
        # Groups that span both files have links, but no records of their own.
        keys = pd.DataFrame({name: column.array.take(links[f"{side}_row"]) for name, (side, column) in groups.items()})
        keys, unit = keys[: int(row["links"])], np.minimum(np.arange(len(links)), int(row["links"]) - 1)
    grouped = keys.groupby(list(keys), dropna=False, observed=True)
    records, of_record = grouped.size(), grouped.ngroup().to_numpy()
    if len(records) > _MOST_GROUPS:
        raise InputError(f"That gives {len(records):,} groups; merge values until there are {_MOST_GROUPS} or fewer.")

    kept = np.arange(len(links)) < row["links"]

    def total(values: Array, among: Array = kept) -> Floats:
        return np.bincount(of_record[unit], values * among, len(records)).astype(np.float64)

    count, false = total(kept), result.false_links(total, row)
    table = pd.DataFrame(
        {"records": records.to_numpy() if len(sides) == 1 else np.nan, "links": count.astype(np.int64)}
    )
    table[["fdr", "fdr_low", "fdr_high"]] = ratio(np.array(false), count).T
    if len(sides) == 1 and (overlap := result.summary.get("overlap")):
        missed = result.missed[result.missed["file"] == min(sides)]
        unreturned = np.bincount(of_record[missed["row"].to_numpy(np.int64)], missed["missed"], len(records)).astype(
            float
        )
        unreturned *= overlap["unreturned"] / max(unreturned.sum(), 1e-9)
        table = table.assign(
            **missed_links(count - false[0], total(1 - result.audit.chance, ~kept), unreturned, overlap)
        )
        table = table.assign(**recall(table, overlap, few=True))
    names = ["group"] if len(groups) == 1 else [f"{name}_value" if name in table else name for name in groups]
    return records.index.to_frame(index=False).set_axis(names, axis="columns").join(table)
