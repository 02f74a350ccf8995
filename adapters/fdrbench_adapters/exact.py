"""Deterministic linkage."""

from typing import Any

import numpy as np
import pandas as pd
import pydantic

from fdrbench.core.errors import InputError
from fdrbench.core.limits import BYTES_PER_LINK, pair_limit, refuse_pairs
from fdrbench.plugins.contracts import Linker, Options
from fdrbench.plugins.rules import Terms, WrittenRules, check_rules, partners, rule_keys


class ExactOptions(Options):
    #: Rules such as "surname+born", the most trusted first. By default, one rule of every field.
    rules: WrittenRules = ()
    #: One weight per rule. By default they count down to 1.
    scores: tuple[pydantic.FiniteFloat, ...] = ()
    #: Link two records only if no other record agrees with them, and no better rule has linked either.
    unique: bool = False
    max_pairs: pydantic.PositiveInt | None = None


class Exact(Linker[ExactOptions]):
    """Deterministic rules of exact agreement, with one score per rule."""

    options_model = ExactOptions
    values = "cleaned"

    def check_options(self) -> None:
        check_rules(self.options.rules, self.fields)
        if len(self.options.scores) not in (0, len(self._rules)):
            raise InputError(f"Give one score for each of the {len(self._rules)} rules, or none.")

    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        scores = self.options.scores or range(len(self._rules), 0, -1)
        limit, pairs = pair_limit(BYTES_PER_LINK, self.options.max_pairs), 0
        found: list[pd.DataFrame] = []
        for score, rule in sorted(zip(scores, self._rules, strict=True), key=lambda scored: -scored[0]):
            left, right = rule_keys(a, b, rule)
            if self.options.unique:
                left, right = (np.where(partners(keys, keys) == 1, keys, 0) for keys in (left, right))
                for links in found:
                    left[links["a_row"]] = right[links["b_row"]] = 0
            pairs += int(partners(left, right).sum())
            refuse_pairs("exact", pairs, limit, "add a field to the loosest rule")
            a_row, b_row = np.flatnonzero(left), np.flatnonzero(right)
            joined = pd.DataFrame({"key": left[a_row], "a_row": a_row}).merge(
                pd.DataFrame({"key": right[b_row], "b_row": b_row})
            )
            found.append(joined[["a_row", "b_row"]].assign(weight=float(score)))
        return pd.concat(found).drop_duplicates(["a_row", "b_row"], ignore_index=True)

    def describe(self) -> dict[str, Any]:
        return {"tool": "rules of exact agreement", "blocking": ["+".join(rule) for rule in self._rules]}

    @property
    def _rules(self) -> tuple[Terms, ...]:
        return self.options.rules or (tuple(field.name for field in self.fields),)
