"""The built-in Fellegi-Sunter linker."""

from typing import Any, Literal

import numpy as np
import pandas as pd
import pydantic

from fdrbench.core.arrays import Floats, filled, sample_rows
from fdrbench.core.errors import InputError
from fdrbench.core.fields import Field
from fdrbench.matching.comparer import Agreements, Comparer
from fdrbench.matching.model import Model, fit_model, likelihood_ratios, value_frequencies
from fdrbench.matching.rules import parse_rules
from fdrbench.matching.words import are_wordy
from fdrbench.names.method import BlockedModel, MexicanComparer, fit_blocked
from fdrbench.names.spanish import CLEANERS, Language
from fdrbench.plugins.contracts import Linker, Options
from fdrbench.plugins.rules import WrittenRules

_MEXICO = {"blocking": "trigram", "language": "es", "term_frequencies": False}
_SAMPLE = 2000
#: A model, the pairs that it scored, and their probabilities.
Fit = tuple[Model, Agreements, Floats]


class FellegiSunterOptions(Options):
    #: "mexico" is the method of Quezada-Sánchez and others (2022). It sets the next three options too.
    preset: Literal["mexico"] | None = None
    #: Rules such as "surname+sex", "soundex:surname" or "trigram:0.825". A pair that passes any is compared.
    blocking: WrittenRules = ()
    #: "es" cleans names by the rules for Spanish. Otherwise only letter case and accents are ignored.
    language: Language = "any"
    term_frequencies: bool = True
    min_probability: float = pydantic.Field(0.01, ge=0, le=1)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, options: dict[str, Any]) -> dict[str, Any]:
        return _MEXICO | options if options.get("preset") == "mexico" else options


class FellegiSunter(Linker[FellegiSunterOptions]):
    """Fellegi-Sunter with EM, graded agreement and term frequencies."""

    options_model = FellegiSunterOptions
    one_to_one = True
    values = "cleaned"
    _comparer: Comparer | None = None

    def check_options(self) -> None:
        self._rules = parse_rules(self.options.blocking, self.fields)
        self._description: dict[str, Any] = {}
        if self.options.preset:
            if self.options.term_frequencies or not self._rules or all(field.kind != "name" for field in self.fields):
                raise InputError("The preset mexico needs a name field and a blocking rule, and no term frequencies.")
            # The paper classifies each pair on its own: one death may follow several discharges.
            self.one_to_one = False

    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        swap = len(a) > len(b)
        small, large = (b, a) if swap else (a, b)
        comparer = self._comparer_of(small, large)
        comparison = comparer.compare(large, self._rules)
        model, pairs, probability = self._fit(comparer, large, comparison)
        self._description = model.describe() | {"candidates": int(comparison.pattern_totals[1].sum())}
        if self.options.language != "any":
            self._description["language"] = self.options.language
            for side, records in zip("ba" if swap else "ab", comparison.without_names(), strict=True):
                self._description[f"{side}_without_name"] = records
        small_record, large_record, pair = pairs.record_pairs(
            np.flatnonzero(probability >= self.options.min_probability)
        )
        a_row, b_row = (large_record, small_record) if swap else (small_record, large_record)
        scale, score = "probability", probability
        if isinstance(model, BlockedModel):
            scale, score = "weight", np.log2(likelihood_ratios(comparison, model, None))
        # Sums taken in another order differ in their last digits, which would otherwise break ties.
        return pd.DataFrame({"a_row": a_row, "b_row": b_row, scale: score[pair].round(12)})

    def comparisons(self) -> Comparer | None:
        return None if self.options.preset else self._comparer

    def describe(self) -> dict[str, Any]:
        return self._description

    def _comparer_of(self, small: pd.DataFrame, large: pd.DataFrame) -> Comparer:
        """The comparer in hand if it is for this file, and otherwise a new one, which is kept."""
        clean, kept = CLEANERS[self.options.language], self._comparer
        if kept is None or not kept.serves(small, kept.fields, clean):
            make = MexicanComparer if self.options.preset else Comparer
            kept, *others = (make(small.copy(), fields, clean) for fields in self._readings(small))
            if others:
                kept = max(kept, *others, key=lambda each: _evidence(each.compare(large, self._rules)))
        self._comparer = kept
        return kept

    def _readings(self, small: pd.DataFrame) -> list[tuple[Field, ...]]:
        """The fields as given, and with names of many words as free text, which suits titles but not full names."""
        if self.options.preset or any(rule.trigram or rule.sounds for rule in self._rules):
            return [self.fields]
        sample = small.iloc[sample_rows(len(small), _SAMPLE)]
        as_text = tuple(
            Field(field.name, "text")
            if field.kind == "name" and are_wordy(sample[field.name].dropna().to_numpy())
            else field
            for field in self.fields
        )
        return list(dict.fromkeys([self.fields, as_text]))

    def _fit(self, comparer: Comparer, large: pd.DataFrame, found: Agreements) -> Fit:
        frequencies = value_frequencies(found) if self.options.term_frequencies else None
        model = fit_blocked(found) if self.options.preset else fit_model(found)

        def probability(part: slice) -> Floats:
            odds = likelihood_ratios(found[part], model, frequencies) * model.prior_odds
            return odds / (1 + odds)

        return model, found, filled(probability, len(found.levels))


def _evidence(found: Agreements) -> float:
    """The log likelihood ratio of the small file's records having partners, against none having any."""
    model = fit_model(found)
    odds = likelihood_ratios(found, model, value_frequencies(found)) * model.prior_odds
    return float(np.log1p(np.bincount(found.small_row, odds)).sum())
