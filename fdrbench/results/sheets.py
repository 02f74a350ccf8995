"""Tie the rows of reviewers' sheets, and users' own labels, to a result's links."""

import hashlib
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Floats, Ints, scramble
from fdrbench.core.errors import InputError
from fdrbench.core.fields import parse_fields
from fdrbench.estimator.estimate import Estimate
from fdrbench.inputs.columns import as_floats, find_column, has_column
from fdrbench.inputs.decisions import DECISION_COLUMNS, KEY, decision_column, read_decisions
from fdrbench.inputs.load import load_files
from fdrbench.inputs.read import Source, read_table
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.truth import TruthLike, truth_column

_SHEET, _ROWS = "The audit sheet", ("a_row", "b_row")


def fingerprint(result: Estimate) -> str:
    """A hash of the files and of the links, in their order."""
    files = "".join(result.summary["inputs"][side]["sha256"] for side in "ab").encode()
    return hashlib.sha256(files + result.links[list(_ROWS)].to_numpy("<i8").tobytes()).hexdigest()


def audit_keys(result: Estimate, links: pd.DataFrame) -> list[str]:
    """For each of some `links`, a key that fits only this result, and that says nothing of its score."""
    keys = scramble(_pair_keys(links) ^ int(fingerprint(result)[:15], 16))
    return [f"A-{key:016x}" for key in keys.tolist()]


def audit_decisions(
    result: Estimate, sheets: Source | Sequence[Source], reading: Reading | None
) -> tuple[Ints, Floats]:
    """The position of each reviewed link, and the decision: 1, 0 or NaN. A link may come several times."""
    several = sheets if isinstance(sheets, list | tuple) else [sheets]
    found = [
        _decisions(result, read_table(each, _SHEET, reading, [KEY, *_ROWS, *DECISION_COLUMNS])) for each in several
    ]
    if not any(len(position) for position, _ in found):
        raise InputError("The audit has no decision yet; write match, non-match or unsure for each link.")
    position, match = map(np.concatenate, zip(*found, strict=True))
    return position, match


def known_links(
    result: Estimate, labels: TruthLike, a: Source, b: Source, reading: Reading | None
) -> tuple[Floats, bool]:
    """For each link, 1 if the `labels` make it false, 0 if true, or NaN; and whether someone picked the pairs."""
    files, truth = load_files(a, b, parse_fields(result.fields), labels, reading)
    files.check_same(result.summary["inputs"])
    if truth is None or not (truth_column(labels) or truth.reviewed is not None):
        raise InputError("Labels are a column of ids in both files, or reviewed pairs of which some are rejected.")
    a_row, b_row = (result.links[name].to_numpy() for name in _ROWS)
    # An id on one side can only ever show a link to be false, so it would bias the labelled ones.
    known = truth.a_labelled[a_row] & truth.b_labelled[b_row] if truth.reviewed is None else truth.decides(a_row, b_row)
    return np.where(known, ~truth.holds(a_row, b_row), np.nan), truth.reviewed is not None


def _decisions(result: Estimate, sheet: pd.DataFrame) -> tuple[Ints, Floats]:
    """Blanks after the last decision are yet to be reviewed. Those before it were passed over, and so are unsure."""
    if (column := decision_column(sheet)) is None or not all(has_column(sheet, name) for name in _ROWS):
        raise InputError(f"{_SHEET} needs the columns a_row and b_row, and its decisions in match or decision.")
    match, blank = read_decisions(sheet, column, _SHEET)
    rows = pd.DataFrame({name: as_floats(find_column(sheet, name, _SHEET)).fillna(-1).to_numpy() for name in _ROWS})
    position = pd.Index(_pair_keys(result.links)).get_indexer(_pair_keys(rows))
    keys = find_column(sheet, KEY, _SHEET).astype(str).str.strip().tolist() if has_column(sheet, KEY) else None
    if (position < 0).any() or keys not in (None, audit_keys(result, rows)):
        raise InputError(
            f"{_SHEET} has rows that were edited, or were not drawn from this result; give the one that it is for."
        )
    reached = np.flatnonzero(~blank).max(initial=-1) + 1
    return position[:reached], match[:reached]


def _pair_keys(links: pd.DataFrame) -> Ints:
    return links["a_row"].to_numpy(np.int64) << 32 | links["b_row"].to_numpy(np.int64)
