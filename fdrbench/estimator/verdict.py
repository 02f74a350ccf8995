"""Diagnostics that need no labels, summed up as one verdict."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from fdrbench.core.wording import percent
from fdrbench.estimator.summary import Audited, Diagnostics

type CurveRow = pd.Series | Mapping[str, Any]
Level = Literal["sound", "doubtful", "undefined"]

# As shares of the estimate. On real files, these mark most estimates that are over 30% off, and few good ones.
_MOST_MODEL_ERROR, _WIDEST = 0.15, 0.6
# A linkage is good, whatever its exact FDR, below the first upper bound. It is below the second too, if it has so few
# false links that chance alone makes the interval wide.
_TINY_BOUND, _SMALL_BOUND, _FEW = 0.02, 0.05, 50
_MOST_RATIO = 1.05
_MOST_SEPARATION = 0.58
_MOST_COPYING = 0.10
_MOST_GUESSED = 0.3
_MOST_DISTURBANCE = 0.25
_FEWEST_EXPECTED = 6


@dataclass(frozen=True)
class Check:
    """One diagnostic: whether it passed, and what it found, in a sentence."""

    name: str
    passed: bool
    finding: str


@dataclass(frozen=True)
class Verdict:
    """Whether an estimate can be trusted, with every check behind that.

    Attributes
    ----------
    level : {"sound", "doubtful", "undefined"}
        It is sound if every check passed, and undefined if there are no links.
    checks : tuple
        Each has a `name`, `passed` and a `finding`.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> fdrbench.estimate(files.a, files.b, "state").verdict.level
    'doubtful'
    """

    level: Level
    checks: tuple[Check, ...]

    @property
    def reasons(self) -> list[str]:
        """The findings of the checks that failed."""
        return [check.finding for check in self.checks if not check.passed]

    def __str__(self) -> str:
        return " ".join(
            [f"Verdict: {self.level}.", *(self.reasons or ["No diagnostic found a problem with the estimate."])]
        )


def judge(row: CurveRow, diagnostics: Diagnostics) -> Verdict:
    """The verdict for one row of a curve."""
    if row["links"] == 0:
        return Verdict("undefined", (Check("links", False, "There are no links at this threshold."),))
    checks = tuple(_audit_checks(row, diagnostics["audit"]) if "audit" in diagnostics else _checks(row, diagnostics))
    return Verdict("sound" if all(check.passed for check in checks) else "doubtful", checks)


def saved_verdict(row: pd.Series, checks: list[dict[str, Any]] | None) -> Verdict:
    """The verdict that an earlier version gave a row, with its checks if it saved them."""
    finding = f"An earlier version of fdrbench rated this row as {row['verdict']}; estimate again for the reasons."
    unsaved = [{"name": "saved", "passed": row["verdict"] == "sound", "finding": finding}]
    return Verdict(row["verdict"], tuple(Check(**check) for check in checks or unsaved))


def _checks(row: CurveRow, diagnostics: Diagnostics) -> Iterator[Check]:
    false = row["fdr"] * row["links"]
    yield _check(
        "fields",
        diagnostics["fields"] > 1,
        f"The files are linked on {diagnostics['fields']} field{'s' * (diagnostics['fields'] > 1)}",
        "so nothing can show a wrong value that is someone else's, and the FDR has no upper bound; add a field",
    )
    published = "" if math.isnan(row["fdr_ratio"]) else f", the published formula {percent(row['fdr_ratio'])}"
    yield _check(
        "agreement",
        _good(row) or row["model_error"] <= _MOST_MODEL_ERROR * row["fdr"],
        f"The reference model alone gives {percent(row['fdr_reference'])}{published}, "
        f"and the model's standard error is {100 * row['model_error']:.2f} points",
        "so these files do not settle the FDR; quote the interval, and not the estimate",
    )
    yield _width(row)
    yield _check(
        "duplicates",
        diagnostics.get("identifying") or row["duplicate_links"] <= _MOST_GUESSED * false + 1,
        f"About {row['duplicate_links']:,.0f} links are true only if a file holds duplicates, or several rows for a "
        "person",
        "but these fields cannot tell those from different people; name the column that groups them with --person",
    )
    yield _check(
        "relatives",
        row.get("relative_links", 0) <= _MOST_GUESSED * false + 1,
        f"About {row.get('relative_links', 0):,.0f} links seem to join relatives or successors, who differ on both a "
        "name and a date or an identifier",
        "and are counted as false, although no decoy can confirm that; raise the threshold, or review some",
    )
    yield from _decoy_checks(row, diagnostics)
    if precision := diagnostics["precision"]:
        yield _check(
            "precision",
            relative_half_width(row) <= precision,
            f"The interval reaches {percent(relative_half_width(row))} of the estimate to each side",
            f"and more repeats would not bring that down to the {percent(precision)} asked for",
        )


def _audit_checks(row: CurveRow, audit: Audited) -> Iterator[Check]:
    """An audit's interval rests on its design and its reviewers, and on no model."""
    expected, found = audit["identical_expected"], audit["identical_found"]
    yield _width(row)
    yield _check(
        "reviewers",
        found >= expected / 3 or expected < _FEWEST_EXPECTED,
        f"Among reviewed links that are equal on every linking field, reviewers found {found:,} false, and the model "
        f"expected {expected:,.0f}",
        "so they may be unable to tell identical strangers apart; show them other columns, or have them write unsure",
    )


def _good(row: CurveRow) -> bool:
    return row["fdr_high"] <= (_SMALL_BOUND if row["fdr"] * row["links"] < _FEW else _TINY_BOUND)


def _width(row: CurveRow) -> Check:
    return _check(
        "width",
        _good(row) or relative_half_width(row) <= _WIDEST,
        f"The interval is {percent(row['fdr_low'])} to {percent(row['fdr_high'])}",
        "too wide to fix the estimate, so quote the upper bound",
    )


def _decoy_checks(row: CurveRow, diagnostics: Diagnostics) -> Iterator[Check]:
    separation, copying = diagnostics["separation"], diagnostics["copying"]
    if separation is None or copying is None:
        return
    yield _check(
        "condition 2",
        not row["fdr_ratio"] > _MOST_RATIO + 2 / math.sqrt(row["decoy_links"] + 1),
        f"A decoy is linked {percent(row['fdr_ratio'])} as often as a real record",
        "so the links look no better than chance",
    )
    yield _check(
        "realism",
        separation <= _MOST_SEPARATION,
        f"A classifier tells decoys from real records with an AUC of {separation:.2f}",
        "so they are not realistic; try the cart synthesiser",
    )
    yield _check(
        "copying",
        copying <= _MOST_COPYING,
        f"Copies of real records are {100 * copying:.0f} points commoner among decoys than chance",
        "so they cannot check the estimate; add a field, or try the cart synthesiser with its default options",
    )
    yield _check(
        "disturbance",
        row["disturbance"] <= _MOST_DISTURBANCE,
        f"The linker drops {percent(row['disturbance'])} of these links when decoys are added",
        "so it behaves differently with them; lower the decoy ratio, or fix the linker's seed",
    )


def relative_half_width(row: CurveRow) -> float:
    """Half of a row's interval, as a share of its estimate."""
    return float((row["fdr_high"] - row["fdr_low"]) / 2 / max(row["fdr"], 1e-12))


def _check(name: str, passed: bool, fact: str, consequence: str) -> Check:
    return Check(name, bool(passed), f"{fact}." if passed else f"{fact}, {consequence}.")
