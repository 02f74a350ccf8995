"""The built-in Fellegi-Sunter linker."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pydantic

from fdrbench.arrays import Floats
from fdrbench.errors import raise_together
from fdrbench.fields import Field
from fdrbench.matching.comparer import Comparer, Comparison
from fdrbench.matching.model import Model, fit_model, likelihood_ratios, value_frequencies
from fdrbench.plugins.contracts import Linker, Options


class FellegiSunterOptions(Options):
    #: Rules such as "surname+sex". A pair is compared when it is equal on every field of some rule.
    blocking: tuple[str, ...] = ()
    term_frequencies: bool = True
    min_probability: float = pydantic.Field(0.01, gt=0, le=1)

    @pydantic.field_validator("blocking", mode="before")
    @classmethod
    def _split(cls, rules: object) -> object:
        return rules.split(",") if isinstance(rules, str) else rules


class FellegiSunter(Linker[FellegiSunterOptions]):
    """Fellegi-Sunter with EM, graded agreement and term frequencies."""

    options_model = FellegiSunterOptions
    one_to_one = True

    def __init__(self, fields: Sequence[Field], options: Mapping[str, Any] | None = None, seed: int = 0) -> None:
        super().__init__(fields, options, seed)
        names = [field.name for field in self.fields]
        rules = [[name.strip() for name in rule.split("+")] for rule in self.options.blocking]
        raise_together(
            [
                f"Blocking uses {name!r}, which is not a linking field; choose from {', '.join(names)}."
                for rule in rules
                for name in rule
                if name not in names
            ]
        )
        self._rules = tuple(tuple(map(names.index, rule)) for rule in rules)
        self._comparer: Comparer | None = None
        self._model: Model | None = None

    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        swap = len(a) > len(b)
        small, large = (b, a) if swap else (a, b)
        comparer = self._comparer
        if comparer is None or comparer.fields != self.fields or not comparer.small.equals(small):
            comparer = Comparer(small, self.fields)
        comparison = comparer.compare(large, self._rules)
        self._model, probability = self._fit(comparison)
        small_record, large_record, pair = comparison.record_pairs(
            np.flatnonzero(probability >= self.options.min_probability)
        )
        a_row, b_row = (large_record, small_record) if swap else (small_record, large_record)
        # Sums taken in another order differ in their last digits, which would otherwise break ties.
        return pd.DataFrame({"a_row": a_row, "b_row": b_row, "probability": probability[pair].round(12)})

    def reuse(self, comparer: Comparer) -> None:
        self._comparer = comparer

    def describe(self) -> dict[str, Any]:
        return self._model.describe() if self._model else {}

    def _fit(self, comparison: Comparison) -> tuple[Model, Floats]:
        """The fitted model, and each candidate's probability."""
        model = fit_model(comparison)
        frequencies = value_frequencies(comparison) if self.options.term_frequencies else None
        odds = likelihood_ratios(comparison, model, frequencies) * model.prior_odds
        return model, odds / (1 + odds)
