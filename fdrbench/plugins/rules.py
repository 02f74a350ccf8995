"""Rules of exact agreement, such as "surname+sex", for plugins: taking them as an option, counting and choosing."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pandas as pd
import pydantic

from fdrbench.core.arrays import Ints
from fdrbench.core.fields import Field
from fdrbench.matching.rules import parse_rules, split_rules

Terms = Annotated[tuple[str, ...], pydantic.Field(min_length=1)]
#: An option that takes "a+b,c", ["a+b", "c"] or [["a", "b"], ["c"]].
WrittenRules = Annotated[tuple[Terms, ...], pydantic.BeforeValidator(split_rules)]


def check_rules(rules: Sequence[Terms], fields: Sequence[Field]) -> None:
    """Refuse rules that name anything but the linking fields."""
    parse_rules(rules, fields, methods=())


def rule_keys(a: pd.DataFrame, b: pd.DataFrame, rule: Sequence[str]) -> tuple[Ints, Ints]:
    """A small number for each record, equal for records that agree on the rule, and 0 if a value is missing."""
    keys, known = np.zeros(len(a) + len(b), np.int64), np.ones(len(a) + len(b), bool)
    for name in rule:
        codes, values = pd.factorize(np.append(a[name].to_numpy(), b[name].to_numpy()))
        keys, known = pd.factorize(keys * (len(values) + 1) + codes)[0], known & (codes >= 0)
    keys = np.where(known, keys + 1, 0)
    return keys[: len(a)], keys[len(a) :]


def partners(keys: Ints, others: Ints) -> Ints:
    """How many of `others` agree with each of `keys`."""
    return np.where(keys > 0, np.bincount(others, minlength=keys.max(initial=0) + 1)[keys], 0)


def automatic_rules(a: pd.DataFrame, b: pd.DataFrame, most_partners: float) -> list[Terms]:
    """Blocking rules that each give a record about `most_partners` candidates or fewer.

    Each field starts one rule, so that an error in one field leaves other rules standing. Only the smaller
    file is read, so decoys do not change the rules.
    """
    small = min(a, b, key=len)

    def crowding(rule: Sequence[str]) -> float:
        keys = rule_keys(small, small.iloc[:0], rule)[0]
        return float(partners(keys, keys).sum()) / max(int(np.count_nonzero(keys)), 1)

    names = sorted(small.columns, key=lambda name: crowding([name]))
    rules = {}
    for start in range(len(names)):
        ring = names[start:] + names[:start]
        size = next((size for size in range(1, len(ring)) if crowding(ring[:size]) <= most_partners), len(ring))
        rules[frozenset(ring[:size])] = tuple(ring[:size])
    return [rule for fields, rule in rules.items() if not any(other < fields for other in rules)]
