"""Try the estimate on files like the user's, where the truth is known."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.fields import FieldsLike
from fdrbench.core.glossary import documented
from fdrbench.core.links import Links
from fdrbench.core.progress import track
from fdrbench.core.seeds import generator
from fdrbench.core.validation import validated
from fdrbench.core.wording import percent
from fdrbench.datasets.lookalike import lookalike_files
from fdrbench.estimator.reference import Reference
from fdrbench.harness.estimating import estimate_files
from fdrbench.harness.settings import Settings
from fdrbench.inputs.load import load_files
from fdrbench.inputs.read import Source
from fdrbench.inputs.reading import Reading
from fdrbench.matching.comparer import Comparer

_COLUMNS = ["threshold", "links", "fdr", "fdr_low", "fdr_high", "true_fdr", "verdict"]
_LEAST_RECORDS = 20


@dataclass(frozen=True, repr=False)
class Rehearsal:
    """How the estimate fared on files whose truth is known.

    Attributes
    ----------
    table : DataFrame
        The headline of each rehearsal, with its true FDR.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> len(fdrbench.rehearse(files.a, files.b, files.fields, rehearsals=2).table)
    2
    """

    table: pd.DataFrame

    def __repr__(self) -> str:
        linked = self.table[self.table["links"] > 0]
        if linked.empty:
            return "The linker made no links in any rehearsal."
        covered = linked["true_fdr"].between(linked["fdr_low"], linked["fdr_high"]).sum()
        return (
            f"In {len(linked)} rehearsals the estimated FDR averaged {percent(linked['fdr'].mean())} and the true FDR "
            f"{percent(linked['true_fdr'].mean())}. The interval covered the truth in {covered} of them."
        )


@documented
def rehearse(
    a: Source,
    b: Source,
    fields: FieldsLike,
    rehearsals: int = 5,
    *,
    reading: Reading | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Rehearsal:
    """Run the linker and the estimate on labelled files that are made to resemble these.


    Parameters
    ----------
    rehearsals : int, default 5
        How many pairs of files to make.
    settings : keyword arguments
        Those of `estimate`, such as `linker` and `seed`.

    Returns
    -------
    Rehearsal
        Each estimate beside its truth.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> len(fdrbench.rehearse(files.a, files.b, files.fields, rehearsals=2).table)
    2
    """
    checked = validated(Settings, settings, "rehearse")
    files, _ = load_files(a, b, fields, reading=reading)
    if rehearsals < 1 or len(files.small) < _LEAST_RECORDS:
        raise InputError(f"Ask for at least one rehearsal, on files of at least {_LEAST_RECORDS} records.")
    files = files.known
    comparer = Comparer(files.small, files.fields)
    model = Reference(comparer, files.large, comparer.compare(files.large), Links.none()).model
    rows = [
        estimate_files(*lookalike_files(files, model, generator(checked.seed, "rehearsal", n)), checked, False).headline
        for n in track(range(rehearsals), "Rehearsing", rehearsals, progress)
    ]
    return Rehearsal(pd.DataFrame(rows)[_COLUMNS].reset_index(drop=True).infer_objects())
