"""Diagnostics that need no labels, summed up as one verdict."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

Level = Literal["sound", "doubtful", "undefined"]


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
        return " ".join([f"Verdict: {self.level}.", *(self.reasons or ["No diagnostic found a problem."])])


def judge(row: "pd.Series | Mapping[str, Any]", diagnostics: Mapping[str, Any]) -> Verdict:
    """The verdict for one row of a curve."""
    if row["links"] == 0:
        return Verdict("undefined", (Check("links", False, "There are no links at this threshold."),))
    checks = (Check("condition 2", bool(row["condition_2"]), "Decoys are linked as often as real records."),)
    return Verdict("sound" if all(check.passed for check in checks) else "doubtful", checks)
