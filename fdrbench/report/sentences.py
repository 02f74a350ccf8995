"""Results in plain words, for the terminal, notebooks and the report alike."""

import pandas as pd

from fdrbench.core.wording import percent
from fdrbench.estimator.summary import Summary
from fdrbench.estimator.verdict import Verdict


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


def missed(row: pd.Series, summary: Summary) -> str:
    """What a row says of missed links. It is empty for results before 0.4."""
    if "overlap" not in summary or pd.isna(row["recall"]):
        return ""
    return (
        f"About {summary['overlap']['people']:,.0f} people are in both files, and the recall is "
        f"{percent(row['recall'])} ({percent(row['recall_low'])} to {percent(row['recall_high'])}): about "
        f"{row['missed_by_threshold']:,.0f} true pairs fall below the threshold, and "
        f"{row['missed_by_blocking']:,.0f} were never returned."
    )


def reviewed(summary: Summary) -> str:
    """The labels that an estimate rests on, if any."""
    diagnostics, sentences = summary["diagnostics"], []
    if labelled := diagnostics.get("labelled"):
        sentences.append(
            f"Existing labels decide {labelled:,} links, and the interval allows for their being unlike the rest."
        )
    if audit := diagnostics.get("audit"):
        sentences.append(
            f"The FDR and its interval rest on a stratified random sample of {audit['reviewed']:,} reviewed links. "
            f"Reviewers disagreed on {audit['disputed']:,}, "
            f"and the interval counts {audit['unsure']:,} unsure ones both ways."
        )
    return " ".join(sentences)


def statement(row: pd.Series, scale: str, summary: Summary, verdict: Verdict) -> str:
    """A row for a paper's Methods, with no figure that its verdict rejects."""
    failed = {check.name for check in verdict.checks if not check.passed}
    if not failed or not row["links"]:
        return " ".join(filter(None, (answer(row, scale), by_person(row, summary), missed(row, summary))))
    links = f"At {scale} {row['threshold']:.12g} or above there are {row['links']:,.0f} links."
    if not failed <= {"agreement", "width", "precision", "duplicates", "relatives"}:
        return f"{links} Their FDR could not be estimated reliably (failed checks: {', '.join(sorted(failed))})."
    if "width" in failed:
        return f"{links} Their FDR is at most {percent(row['fdr_high'])}, the upper end of a wide 95% interval."
    interval = f"{percent(row['fdr_low'])} and {percent(row['fdr_high'])}"
    return f"{links} Their FDR lies between {interval} (95% interval); the data do not settle it more closely."
