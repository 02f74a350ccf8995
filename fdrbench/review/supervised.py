"""The supervised cut-off: chosen on a quarter of the records, and validated on the rest."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fdrbench.core.arrays import Bools
from fdrbench.core.errors import InputError
from fdrbench.core.fields import FieldsLike
from fdrbench.core.glossary import documented
from fdrbench.core.seeds import generator
from fdrbench.core.validation import validated
from fdrbench.core.wording import percent
from fdrbench.harness.estimating import link_files
from fdrbench.harness.settings import Settings, given_settings
from fdrbench.inputs.load import labelled_files
from fdrbench.inputs.read import Source
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.truth import Truth, TruthLike
from fdrbench.matching.assignment import Assignment
from fdrbench.plugins.registry import LinkerLike
from fdrbench.report.charts import Chart
from fdrbench.report.step_charts import cutoff_chart
from fdrbench.results.output import Contents, Output
from fdrbench.review.labels import accuracy_curve, balance_table

_LEAST_TRUE_PAIRS = 10
_TABLES = ("accuracy", "curve", "partition", "balance")


@dataclass(frozen=True, repr=False, eq=False)
class Supervised(Output):
    """A cut-off, and what it achieves. A link counts when its score is at or above it.

    Attributes
    ----------
    cutoff : float
        The chosen score.
    scale : {"probability", "weight"}
        What it cuts.
    accuracy : DataFrame
        Sensitivity and PPV at the cut-off, in the training and in the validation group.
    curve : DataFrame
        The same at every score of the training group.
    partition : DataFrame
        Which pairs the labels decide.
    balance : DataFrame
        The records with a known partner against the others.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> fdrbench.names.supervise(files.a, files.b, files.fields, "id").accuracy["group"].tolist()
    ['training', 'validation']
    """

    kind = "a supervised cut-off"

    cutoff: float
    scale: str
    accuracy: pd.DataFrame
    curve: pd.DataFrame
    partition: pd.DataFrame
    balance: pd.DataFrame

    def charts(self) -> dict[str, Chart]:
        return {"accuracy": cutoff_chart(self.curve, self.cutoff, self.scale)}

    def _contents(self) -> Contents:
        tables = {f"{name}.csv": getattr(self, name) for name in _TABLES}
        return {"cutoff": self.cutoff, "scale": self.scale}, tables | self._figure_files()

    def __repr__(self) -> str:
        validation = self.accuracy.iloc[1]
        return (
            f"At {self.scale} {self.cutoff:.6g} or above, the validation group has a sensitivity of "
            f"{percent(validation['sensitivity'])} and a PPV of {percent(validation['ppv'])}."
        )


@documented
def supervise(
    a: Source,
    b: Source,
    fields: FieldsLike,
    truth: TruthLike,
    linker: LinkerLike = "fs",
    one_to_one: bool | None = None,
    seed: int = 0,
    *,
    training: float = 0.25,
    assignment: Assignment | None = None,
    linker_options: Mapping[str, Any] | None = None,
    time_limit: float | None = None,
    reading: Reading | None = None,
) -> Supervised:
    """Choose the cut-off with the largest sensitivity + PPV on a share of the records, and try it on the rest.

    Each group is linked on its own, without its labels. This is section 2.9 of [1]_.

    Parameters
    ----------
    truth : str, DataFrame or path
        The labels, which may be partial.
    training : float, default 0.25
        The share of the records on which the cut-off is chosen.

    Returns
    -------
    Supervised
        The cut-off, and what it achieves.

    References
    ----------
    {quezada}

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> fdrbench.names.supervise(files.a, files.b, files.fields, "id").accuracy["group"].tolist()
    ['training', 'validation']
    """
    if not 0 < training < 1:
        raise InputError(f"The training share must be above 0 and below 1, not {training:g}; write 25% as 0.25.")
    settings = validated(Settings, given_settings(locals()), "supervise")
    files, labels = labelled_files(a, b, fields, truth, reading)
    in_a, in_b = split_records(labels, training, generator(seed, "training group"))
    groups = {"training": (in_a, in_b), "validation": (~in_a, ~in_b)}
    true_pairs = {name: int(group[0][labels.a_row].sum()) for name, group in groups.items()}
    if min(true_pairs.values()) < _LEAST_TRUE_PAIRS:
        raise InputError(
            f"Each group needs {_LEAST_TRUE_PAIRS} known true pairs, and one has {min(true_pairs.values())}; "
            "label more records, or choose a cut-off without labels with `fdrbench estimate`."
        )
    links = {}
    for name, (in_a, in_b) in groups.items():
        found = link_files(files.part(in_a, in_b), settings)
        rows = {"a_row": np.flatnonzero(in_a)[found["a_row"]], "b_row": np.flatnonzero(in_b)[found["b_row"]]}
        links[name] = found.assign(**rows)
    scale = links["training"].columns[-1]

    def measure(group: str, cutoffs: ArrayLike) -> pd.DataFrame:
        return accuracy_curve(links[group], links[group][scale], labels, true_pairs[group], cutoffs)

    curve = measure("training", np.unique(links["training"][scale]))
    cutoff = best_cutoff(curve)
    accuracy = pd.concat({name: measure(name, [cutoff]) for name in groups}, names=["group"])
    partition = pd.DataFrame([{"group": name} | row for name in groups for row in _partition(labels, *groups[name])])
    accuracy = accuracy.reset_index("group").reset_index(drop=True)
    return Supervised(cutoff, scale, accuracy, curve, partition, balance_table(files, labels))


def split_records(truth: Truth, share: float, rng: np.random.Generator) -> tuple[Bools, Bools]:
    """Draw `share` of the reference standard and of each file's other records. Known partners stay together."""
    from scipy.sparse import coo_array, csgraph

    size_a, size = len(truth.a_labelled), len(truth.a_labelled) + len(truth.b_labelled)
    graph = coo_array((np.ones(len(truth)), (truth.a_row, truth.b_row + size_a)), (size, size))
    people, person = csgraph.connected_components(graph, directed=False)
    stratum, drawn = np.empty(people, np.int64), np.zeros(people, bool)
    stratum[person] = np.where(np.concatenate(truth.paired), 2, np.arange(size) >= size_a)
    for members in (np.flatnonzero(stratum == number) for number in range(3)):
        drawn[rng.choice(members, round(share * len(members)), replace=False)] = True
    return drawn[person[:size_a]], drawn[person[size_a:]]


def best_cutoff(curve: pd.DataFrame) -> float:
    """Midway between the best score and the next below, so that a refitted model leaves its ties on one side."""
    merit = curve["sensitivity"] + curve["ppv"]
    if not merit.max() > 0:
        raise InputError("The linker found no known true pair in the training group; check the fields and blocking.")
    best = int(merit.idxmax())
    return float(curve["cutoff"].iloc[max(best - 1, 0) : best + 1].mean())


def _partition(truth: Truth, in_a: Bools, in_b: Bools) -> list[dict[str, Any]]:
    sides = [
        {"reference": group & known, "other": group & ~known}
        for group, known in zip((in_a, in_b), truth.paired, strict=True)
    ]
    rows = []
    for (a_kind, a), (b_kind, b) in product(*(side.items() for side in sides)):
        pairs, true_pairs = a.sum() * b.sum(), (a[truth.a_row] & b[truth.b_row]).sum()
        scored = pairs if "reference" in (a_kind, b_kind) else truth.a_labelled[a].sum() * truth.b_labelled[b].sum()
        rows.append({"a": a_kind, "b": b_kind, "pairs": pairs, "scored_pairs": scored, "true_pairs": true_pairs})
    return rows
