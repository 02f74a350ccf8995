"""Linkers ranked by the true links that they find within an FDR: by the labels, and by the estimate alone."""

import math

import pandas as pd

from fdrbench.report.runs import IDENTITY, true_links

#: In percent.
LEVELS = (1, 5)
#: A linker with this share of the best one's true links is as good.
AS_GOOD = 0.98
_RIVALS = [column for column in IDENTITY if column != "linker"]


def league(runs: pd.DataFrame, curves: pd.DataFrame) -> pd.DataFrame:
    """A row for each run that finished. Figures that need labels are NaN where there are none."""
    curves = curves.reindex(columns=[*IDENTITY, "links", "fdr", "true_fdr", "true_recall"])
    figures = curves[IDENTITY].copy()
    for level in LEVELS:
        for name, fdr in (("true", "true_fdr"), ("estimated", "fdr")):
            figures[f"{name}_{level}"] = true_links(curves, fdr) * (curves[fdr] <= level / 100)
    figures["best_f1"] = 2 / (1 / (1 - curves["true_fdr"]) + 1 / curves["true_recall"])
    runs = runs.assign(bias=runs["fdr"] - runs.get("true_fdr", math.nan))
    return runs[[*IDENTITY, "bias", "link_seconds", "seconds"]].merge(figures.groupby(IDENTITY).max().reset_index())


def good_picks(table: pd.DataFrame, level: int) -> pd.Series:
    """For each labelled contest in a `league`, whether the estimate's favourite is as good as the best linker."""
    table = table[table[f"true_{level}"].notna()]
    contests = table[table.duplicated(_RIVALS, keep=False)].groupby(_RIVALS)
    picked = table.loc[contests[f"estimated_{level}"].idxmax(), f"true_{level}"]
    return picked.to_numpy() >= AS_GOOD * contests[f"true_{level}"].max()


def picks_sentence(table: pd.DataFrame) -> str:
    """How often the ranking without labels is right, or nothing if there is no labelled contest."""
    picks = {level: good_picks(table, level) for level in LEVELS}
    found = [f"{good.sum()} of {len(good)} at an FDR of {level}%" for level, good in picks.items() if len(good)]
    start = f"Without labels, the estimate picks a linker within {1 - AS_GOOD:.0%} of the best one's true links in "
    return f"{start}{', and '.join(found)}." if found else ""
