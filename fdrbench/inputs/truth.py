"""Labels. They score an estimate after it is made, and never feed one."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Bools, Ints
from fdrbench.core.errors import InputError
from fdrbench.inputs.columns import Tables, find_columns
from fdrbench.inputs.decisions import decision_column, read_decisions
from fdrbench.inputs.pairs import pair_rows
from fdrbench.inputs.read import Source, read_table
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.values import harmonise

type TruthLike = Source | None

_PAIRS = "The table of true pairs"
_FEWEST_REPEATED = 3


@dataclass(frozen=True)
class Truth:
    """The known true pairs, by row position, and which records of A and of B have a label."""

    a_row: Ints
    b_row: Ints
    a_labelled: Bools
    b_labelled: Bools
    #: The keys of the pairs that reviewers decided, if the labels are theirs. No other pair is then scored.
    reviewed: Ints | None = None

    def __len__(self) -> int:
        return len(self.a_row)

    @property
    def paired(self) -> tuple[Bools, Bools]:
        """Whether each record of A, and of B, has a known partner."""
        a, b = np.zeros_like(self.a_labelled), np.zeros_like(self.b_labelled)
        a[self.a_row] = b[self.b_row] = True
        return a, b

    def part(self, in_a: Bools, in_b: Bools) -> Truth:
        """The labels of some of the records."""

        def inside(keys: Ints) -> tuple[Ints, Ints]:
            a_row, b_row = keys >> 32, keys & 0xFFFFFFFF
            kept = in_a[a_row] & in_b[b_row]
            return (np.cumsum(in_a) - 1)[a_row[kept]], (np.cumsum(in_b) - 1)[b_row[kept]]

        reviewed = None if self.reviewed is None else _pair_keys(*inside(self.reviewed))
        return Truth(
            *inside(_pair_keys(self.a_row, self.b_row)), self.a_labelled[in_a], self.b_labelled[in_b], reviewed
        )

    def holds(self, a_row: Ints, b_row: Ints) -> Bools:
        """Whether each of these pairs is true."""
        return pd.Index(_pair_keys(a_row, b_row)).isin(_pair_keys(self.a_row, self.b_row))

    def decides(self, a_row: Ints, b_row: Ints) -> Bools:
        """Whether each pair's status is known: both records have labels, or one has a known partner."""
        if self.reviewed is not None:
            return pd.Index(_pair_keys(a_row, b_row)).isin(self.reviewed)
        a_paired, b_paired = self.paired
        return (self.a_labelled[a_row] & self.b_labelled[b_row]) | a_paired[a_row] | b_paired[b_row]


def truth_column(truth: TruthLike) -> str | None:
    """The name of the id column, if that is what `truth` is, and not a table of true pairs."""
    if not isinstance(truth, str) or truth.endswith(".csv"):
        return None
    # A bare word is a column even if some file has that name.
    return None if not truth.isidentifier() and Path(truth).expanduser().is_file() else truth


def read_truth(truth: TruthLike, tables: Tables, reading: Reading) -> Truth | None:
    """Read labels from an id column of both files, or from a table of true pairs."""
    if truth is None:
        return None
    if name := truth_column(truth):
        return _from_ids(name, tables, reading)
    return _from_pairs(read_table(truth, _PAIRS, reading.for_pairs()), tables, reading)


def _from_ids(name: str, tables: Tables, reading: Reading) -> Truth:
    a, b = harmonise("exact", find_columns(tables, name), reading.for_ids()).present_codes()
    in_a, in_b = (np.bincount(codes + 1, minlength=max(a.max(), b.max()) + 2)[1:] for codes in (a, b))
    # Where people have several records in both files, many do. An id that stands out is more likely a placeholder.
    repeated = (in_a * in_b)[(in_a > 1) & (in_b > 1)]
    if len(repeated) and (len(repeated) < _FEWEST_REPEATED or 2 * repeated.max() > repeated.sum()):
        raise InputError(
            f"Truth column {name!r} has ids that are repeated in both files, far more than the rest, so the labels "
            "are ambiguous; name placeholder ids with --missing column:code, or give a table of true pairs."
        )
    left, right = (pd.DataFrame({"id": codes})[codes >= 0] for codes in (a, b))
    pairs = left.reset_index(names="a_row").merge(right.reset_index(names="b_row"), on="id")
    return Truth(pairs["a_row"].to_numpy(), pairs["b_row"].to_numpy(), a >= 0, b >= 0)


def _from_pairs(pairs: pd.DataFrame, tables: Tables, reading: Reading) -> Truth:
    rows = pd.DataFrame(np.transpose(pair_rows(pairs, _PAIRS, tables, reading)))
    reviewed, column = None, decision_column(pairs)
    if column:
        match, _ = read_decisions(pairs, column, _PAIRS)
        accepted, rejected = match == 1, match == 0
        keys = _pair_keys(rows[0].to_numpy(), rows[1].to_numpy())
        if disputed := len(np.intersect1d(keys[accepted], keys[rejected])):
            raise InputError(f"{_PAIRS} both accepts and rejects {disputed:,} pairs; give each one decision.")
        # A list of matches alone is a table of true pairs like any other.
        rows, reviewed = rows[accepted], None if accepted.all() else keys[accepted | rejected]
    distinct = rows.drop_duplicates()
    labelled = (np.full(len(table), not reading.partial_labels and reviewed is None) for table in tables.values())
    return Truth(distinct[0].to_numpy(), distinct[1].to_numpy(), next(labelled), next(labelled), reviewed)


def _pair_keys(a_row: Ints, b_row: Ints) -> Ints:
    return (a_row.astype(np.int64) << 32) | b_row
