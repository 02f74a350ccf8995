"""Reviewers' decisions, however they typed them."""

import re

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Bools, Floats
from fdrbench.inputs.columns import find_column, has_column
from fdrbench.inputs.texts import NOT_AVAILABLE, Texts

KEY, DECISION = "pair", "decision"
DECISION_COLUMNS = ("match", "is_match", DECISION, "label", "clerical_match_score")
_YES, _NO = r"1(\.0*)?|t|true|y|yes|s[ií]|match", r"0(\.0*)?|f|false|n|no|non?[- ]?match"
_UNSURE = r"\?|unsure"


def decision_column(table: pd.DataFrame) -> str | None:
    return next((name for name in DECISION_COLUMNS if has_column(table, name)), None)


def read_decisions(table: pd.DataFrame, column: str, place: str) -> tuple[Floats, Bools]:
    """For each row, 1 for a match, 0 for none, or NaN, and whether it is blank. `place` names the table in messages."""
    texts = Texts.of(find_column(table, column, place), place.replace("The ", "the ", 1)).tidied()
    yes, no, unsure, blank = map(texts.matching, (_YES, _NO, _UNSURE, f"|{NOT_AVAILABLE}"))
    if (other := ~(yes | no | unsure | blank)).any():
        keys = find_column(table, KEY, place).astype(str)[other[texts.codes]] if has_column(table, KEY) else None
        # Anything else in that column may be a record's value.
        named = keys is not None and re.fullmatch(r"[AL][\da-f-]+", keys.iloc[0])
        problem = "with an unknown decision" + (f" for {named[0]}" if named else "")
        texts.refuse(other, problem, "write match, non-match or unsure, or leave a blank")
    return np.select([yes, no], [1.0, 0.0], np.nan)[texts.codes], blank[texts.codes]
