"""Blocking rules, and the notation that names them, as in `surname+sex`, `soundex:surname` or `trigram:0.8`."""

from collections.abc import Sequence
from dataclasses import dataclass

from fdrbench.core.errors import InputError
from fdrbench.core.fields import Field

PHONETIC_CODES = ("soundex", "nysiis")
_METHODS = (*PHONETIC_CODES, "trigram")
TRIGRAM_CUTOFF = 0.825
LEAST_CUTOFF = 0.5


@dataclass(frozen=True)
class BlockingRule:
    """What a pair must share. Fields are given by position, and None stands for the full name."""

    equal: tuple[int, ...] = ()
    sounds: tuple[tuple[str, int | None], ...] = ()
    #: The least trigram overlap of the full names, or 0 for no such demand.
    trigram: float = 0.0


BlockingRules = tuple[BlockingRule, ...]


def split_rules(rules: object) -> object:
    """Each rule as a list of terms, from "a+b,c" or ["a+b", "c"]. Anything else is left for pydantic to judge."""
    rules = rules.split(",") if isinstance(rules, str) else rules
    if not isinstance(rules, list | tuple):
        return rules
    return [[term.strip() for term in rule.split("+")] if isinstance(rule, str) else rule for rule in rules]


def parse_rules(
    rules: Sequence[Sequence[str]], fields: Sequence[Field], methods: Sequence[str] = _METHODS
) -> BlockingRules:
    """Read a union of rules, each a list of terms. A term is a field, or one of the `methods`.

    >>> parse_rules([["trigram:0.8"], ["soundex:surname", "sex"]], [Field("sex"), Field("surname", "name")])
    (BlockingRule(equal=(), sounds=(), trigram=0.8), BlockingRule(equal=(0,), sounds=(('soundex', 1),), trigram=0.0))
    """
    return tuple(_parse_rule(terms, fields, methods) for terms in rules)


def _parse_rule(terms: Sequence[str], fields: Sequence[Field], methods: Sequence[str]) -> BlockingRule:
    columns = [field.name for field in fields]
    names = [field.name for field in fields if field.kind == "name"]
    equal: list[int] = []
    sounds: list[tuple[str, int | None]] = []
    trigram = 0.0
    for term in terms:
        method, _, argument = map(str.strip, term.partition(":"))
        if term in columns:
            equal.append(columns.index(term))
        elif method not in methods:
            choices = ", ".join([*columns, *methods])
            raise InputError(f"A rule uses {term!r}, which is not a linking field; choose from {choices}.")
        elif not names or (method != "trigram" and argument and argument not in names):
            raise InputError(f"Blocking by {term!r} needs a name field; mark it in the fields, as in surname:name.")
        elif method == "trigram":
            trigram = max(trigram, _cutoff(argument))
        else:
            sounds.append((method, columns.index(argument) if argument else None))
    return BlockingRule(tuple(equal), tuple(sounds), trigram)


def _cutoff(text: str) -> float:
    try:
        cutoff = float(text or TRIGRAM_CUTOFF)
    except ValueError:
        cutoff = 0.0
    if not LEAST_CUTOFF <= cutoff <= 1:
        raise InputError(f"A trigram cut-off is from {LEAST_CUTOFF} to 1, not {text!r}; write it as in trigram:0.825.")
    return cutoff
