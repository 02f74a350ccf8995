"""Diagnostics that need no labels, summed up as one verdict."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from fdrbench.wording import percent

Level = Literal["sound", "doubtful", "undefined"]

_LEAST_DECOY_LINKS = 10
_MOST_RATIO = 1.05
_MOST_SEPARATION = 0.58
_MOST_COPYING = 0.10
_MOST_KIN = 0.5
_MOST_DUPLICATES = 0.3
_MOST_DISTURBANCE = 0.25
_MOST_DISAGREEMENT = 1.6
# Counts of false links this small differ by any factor through chance alone.
_FEW = 10


@dataclass(frozen=True)
class Check:
    """One diagnostic: whether it passed, and what it found, in a sentence."""

    name: str
    passed: bool
    finding: str


@dataclass(frozen=True)
class Verdict:
    """Whether an estimate can be trusted, with every check behind that."""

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


def judge(row: "pd.Series | Mapping[str, Any]", diagnostics: Mapping[str, Any]) -> Verdict:
    """The verdict for one row of a curve."""
    if row["links"] == 0:
        return Verdict("undefined", (Check("links", False, "There are no links at this threshold."),))
    checks = tuple(_checks(row, diagnostics))
    return Verdict("sound" if all(check.passed for check in checks) else "doubtful", checks)


def _checks(row: "pd.Series | Mapping[str, Any]", diagnostics: Mapping[str, Any]) -> Iterator[Check]:
    false, decoy_links = row["fdr"] * row["links"], row["decoy_links"]
    yield _check(
        "decoy links",
        decoy_links >= _LEAST_DECOY_LINKS,
        f"There are {decoy_links:,.0f} links to decoys",
        "too few to fix the estimate, so quote the upper bound, or add repeats",
    )
    yield _check(
        "condition 2",
        not row["fdr_ratio"] > _MOST_RATIO + 2 / math.sqrt(decoy_links + 1),
        f"A decoy is linked {percent(row['fdr_ratio'])} as often as a real record",
        "so the links look no better than chance",
    )
    yield _check(
        "realism",
        diagnostics["separation"] <= _MOST_SEPARATION,
        f"A classifier tells decoys from real records with an AUC of {diagnostics['separation']:.2f}",
        "so they are not realistic; try the cart synthesiser",
    )
    yield _check(
        "copying",
        diagnostics["copying"] <= _MOST_COPYING,
        f"Near-copies of real records are {100 * diagnostics['copying']:.0f} points commoner among decoys than chance",
        "which needs a large correction; try the cart synthesiser with its default options",
    )
    yield _check(
        "collisions",
        row["kin_links"] <= _MOST_KIN * false + 1,
        f"About {row['kin_links']:,.0f} of the false links are of kinds that decoys make less often than real records",
        "as with relatives, so they are inferred from look-alikes within one file",
    )
    yield _check(
        "duplicates",
        row["duplicate_links"] <= _MOST_DUPLICATES * false + 1,
        f"About {row['duplicate_links']:,.0f} links are counted as true because a file seems to hold duplicates",
        "but they are false if those records are different people, such as twins; remove duplicates first",
    )
    yield _check(
        "disturbance",
        row["disturbance"] <= _MOST_DISTURBANCE,
        f"The linker drops {percent(row['disturbance'])} of these links when decoys are added",
        "so it behaves differently with them; lower the decoy ratio, or fix the linker's seed",
    )
    gap = abs(math.log((false + _FEW) / (row["fdr_reference"] * row["links"] + _FEW)))
    yield _check(
        "agreement",
        gap <= math.log(_MOST_DISAGREEMENT),
        f"Without the decoys, the reference model gives an FDR of {percent(row['fdr_reference'])}",
        "far from the estimate; check that each field's kind matches how the linker compares it",
    )
    yield _check(
        "ceiling",
        not false - row["kin_links"] > _MOST_DISAGREEMENT * (row["fdr_ratio"] * row["links"] + _FEW),
        f"If every real record were as open to false links as a decoy, the FDR would be {percent(row['fdr_ratio'])}",
        "far below the estimate, so either the decoys or the reference model do not suit this linker",
    )
    if precision := diagnostics["precision"]:
        yield _check(
            "precision",
            relative_half_width(row) <= precision,
            f"The interval reaches {percent(relative_half_width(row))} of the estimate to each side",
            f"and more repeats would not bring that down to the {percent(precision)} asked for",
        )


def relative_half_width(row: "pd.Series | Mapping[str, Any]") -> float:
    """Half of a row's interval, as a share of its estimate."""
    return float((row["fdr_high"] - row["fdr_low"]) / 2 / max(row["fdr"], 1e-12))


def _check(name: str, passed: bool, fact: str, consequence: str) -> Check:
    return Check(name, bool(passed), f"{fact}." if passed else f"{fact}, {consequence}.")
