"""splink's settings and training steps: derived from the fields, or read from the user's."""

import json
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.fields import Field
from fdrbench.inputs.texts import holds_lists
from fdrbench.plugins.rules import Terms, automatic_rules, partners, rule_keys
from fdrbench_adapters.splink_backends import is_splink_4

_CANDIDATES_PER_RECORD = 60
_PAIRS_FOR_U = 2e6
PRIOR = "probability_two_random_records_match"
_SPLINKS_PRIOR = 1e-4
# The share of true pairs that are taken to agree on every field.
_EXACT_RECALL = 0.6


def derived_settings(
    a: pd.DataFrame,
    b: pd.DataFrame,
    fields: Sequence[Field],
    columns: Mapping[str, str],
    blocking: Sequence[Terms],
    term_frequencies: bool,
    dialect: str,
) -> dict[str, Any]:
    """A comparison for each field, by its kind. `columns` gives the names that splink sees."""
    from splink import block_on

    rules = blocking or automatic_rules(a, b, _CANDIDATES_PER_RECORD)
    return {
        "comparisons": [
            _comparison(field, columns[field.name], term_frequencies).create_comparison_dict(dialect)
            for field in fields
        ],
        "blocking_rules_to_generate_predictions": [block_on(*map(columns.get, rule)) for rule in rules],
    }


def users_settings(source: Any, dialect: str) -> dict[str, Any]:
    """The user's settings or saved model as plain data, without the prior if it is splink's placeholder."""
    import splink

    if isinstance(source, splink.Linker):
        source = source.misc.save_model_to_json()
    written_in = dialect
    try:
        if not isinstance(source, splink.SettingsCreator):
            source = source if isinstance(source, dict) else json.loads(Path(source).read_bytes())
            written_in = source.get("sql_dialect", dialect)
            source = splink.SettingsCreator.from_path_or_dict({"link_type": "link_only"} | source)
        settings: dict[str, Any] = source.create_settings_dict(written_in)
    except (AttributeError, OSError, TypeError, ValueError) as error:
        raise InputError(
            f"splink cannot read the option 'settings' ({error}); give a SettingsCreator, a dict or a JSON file."
        ) from None
    if written_in != dialect:
        _translate(settings, written_in, dialect)
    if settings[PRIOR] == _SPLINKS_PRIOR and not is_trained(settings):
        del settings[PRIOR]
    return settings


def described(model: Mapping[str, Any], columns: Mapping[str, str]) -> dict[str, Any]:
    """A trained model for the report, with the user's names for the `columns` that splink saw."""
    names = {seen: name for name, seen in columns.items()}

    def named(text: str) -> str:
        return re.sub(r"\bfield_\d+", lambda found: names.get(found[0], found[0]), " ".join(text.split()))

    levels = [
        {
            "field": named(each["output_column_name"]),
            "level": named(level.get("label_for_charts", level["sql_condition"])),
        }
        | {"m": (m := level.get("m_probability")), "u": (u := level.get("u_probability"))}
        | {"weight": float(np.log2(m / u)) if m and u else None}
        for each in model["comparisons"]
        for level in each["comparison_levels"]
        if not level.get("is_null_level")
    ]
    rules = [named(rule["blocking_rule"]) for rule in model["blocking_rules_to_generate_predictions"]]
    return {"tool": f"splink {version('splink')}", "blocking": rules, "prior": model[PRIOR], "levels": levels}


def is_trained(settings: Mapping[str, Any]) -> bool:
    """Whether these are the settings of a saved model, which has both m and u probabilities."""
    keys = {key for comparison in settings["comparisons"] for level in comparison["comparison_levels"] for key in level}
    return {"m_probability", "u_probability"} <= keys


def only_where(settings: dict[str, Any], condition: str) -> dict[str, Any]:
    """The user's settings, with each blocking rule narrowed by a condition in SQL."""
    rules = settings["blocking_rules_to_generate_predictions"] or [{"blocking_rule": "1=1"}]
    narrowed = [rule | {"blocking_rule": f"({rule['blocking_rule']}\n) AND {condition}"} for rule in rules]
    return settings | {"blocking_rules_to_generate_predictions": narrowed}


def likely_prior(a: pd.DataFrame, b: pd.DataFrame) -> float:
    """The chance that a random pair matches. splink's own default takes no account of the files' sizes."""
    small, large = sorted((a, b), key=len)
    rule = [name for name in small if not holds_lists(small[name])]
    overlap = np.mean(partners(*rule_keys(small, large, rule)) > 0) / _EXACT_RECALL
    return float(np.clip(overlap, 0.05, 0.95) / len(large))


def train(linker: Any, settings: Mapping[str, Any], seed: int) -> None:
    """Estimate u from random pairs, and m by EM within each blocking rule."""
    from splink.internals.exceptions import EMTrainingException, SplinkException

    # By default the sampling stops early, and then the number of links varies many times over with the seed.
    to_the_end = {} if is_splink_4() else {"min_count_per_level": None}
    linker.training.estimate_u_using_random_sampling(_PAIRS_FOR_U, seed=seed, **to_the_end)
    for rule in settings["blocking_rules_to_generate_predictions"] or ["1=1"]:
        before = linker._settings_obj.core_model_settings.copy()
        try:
            linker.training.estimate_parameters_using_expectation_maximisation(
                rule, estimate_without_term_frequencies=True, fix_probability_two_random_records_match=True
            )
        except (EMTrainingException, SplinkException, ValueError) as error:
            if "__splink__agreement_pattern_counts" not in str(error) and type(error) is SplinkException:
                raise
            # A block teaches nothing if it has no pairs, so few that an m underflows, or no field left to compare.
            # splink would leave the model without the block's fields.
            linker._settings_obj.core_model_settings = before


def _translate(settings: dict[str, Any], source: str, target: str) -> None:
    """Rewrite a saved model's SQL. Spark would read DuckDB's quoted columns as text, and score all pairs alike."""
    from sqlglot import transpile

    for rule in settings["blocking_rules_to_generate_predictions"]:
        rule |= {"blocking_rule": transpile(rule["blocking_rule"], source, target)[0], "sql_dialect": target}
    for comparison in settings["comparisons"]:
        for level in comparison["comparison_levels"]:
            if level["sql_condition"].strip().upper() != "ELSE":
                level["sql_condition"] = transpile(level["sql_condition"], source, target)[0]


def _comparison(field: Field, column: str, term_frequencies: bool) -> Any:
    import splink.comparison_level_library as level
    from splink import ColumnExpression
    from splink.comparison_library import CustomComparison

    near = []
    if field.kind in ("name", "text"):
        near = [level.JaroWinklerLevel(column, similarity) for similarity in (0.92, 0.8)]
    elif field.kind == "number":
        near = [level.AbsoluteDifferenceLevel(column, 1)]
    elif field.kind in ("date", "identifier", "postcode"):
        near = [level.LevenshteinLevel(ColumnExpression(column).cast_to_string(), 1)]
    equal = level.ExactMatchLevel(column, term_frequency_adjustments=term_frequencies)
    return CustomComparison([level.NullLevel(column), equal, *near, level.ElseLevel()], column)
