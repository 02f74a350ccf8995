"""Results in plain words, for the terminal, notebooks and the report alike."""

import pandas as pd

from fdrbench.core.wording import percent
from fdrbench.estimator.summary import Summary


def answer(row: pd.Series, scale: str) -> str:
    """One row of a curve, as a sentence."""
    where = f"At {scale} {row['threshold']:.12g} or above"
    if row["links"] == 0:
        return f"{where} there are no links, so the false discovery rate is undefined."
    return (
        f"{where} there are {row['links']:,.0f} links. About {row['links'] * row['fdr']:,.0f} of them are false: "
        f"an FDR of {percent(row['fdr'])} (95% interval {percent(row['fdr_low'])} to {percent(row['fdr_high'])})."
    )


def by_person(row: pd.Series, summary: Summary) -> str:
    """What a row says of people, if a file has several records for some. Otherwise it is empty."""
    sentences = [
        f"File {side.upper()} {'holds' if people['basis'] == 'key' else 'seems to hold about'} {people['count']:,} "
        f"people in {summary['inputs'][side]['records']:,} records."
        for side, people in summary["diagnostics"].get("people", {}).items()
        if people["count"] < summary["inputs"][side]["records"]
    ]
    if sentences and row["links"]:
        sentences.append(
            f"By person, the links join {row['person_links']:,.0f} pairs, with an FDR of {percent(row['person_fdr'])} "
            f"({percent(row['person_fdr_low'])} to {percent(row['person_fdr_high'])})."
        )
    return " ".join(sentences)


def unreachable(scan: pd.DataFrame, max_fdr: float) -> str:
    """Why no set of links meets a target, and what can be had."""
    problem = f"No set of links can be shown to have an FDR of at most {percent(max_fdr)}"
    if scan["fdr_high"].isna().all():
        return f"{problem}: the linker returned no links."
    best = scan.loc[scan["fdr_high"].idxmin()]
    return (
        f"{problem}. The lowest upper bound within reach is {percent(best['fdr_high'])}, "
        f"for {best['links']:,.0f} links at threshold {best['threshold']:.12g}."
    )
