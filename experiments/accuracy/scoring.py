"""Score the estimate against the labels for one data set and linker."""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from accuracy.audits import audited
from accuracy.datasets import DEVELOPMENT, REPORTING
from accuracy.linkers import FOR_SHAPES, LINKERS, R_PACKAGES, WRAPPED
from accuracy.shapes import SHAPED
from accuracy.sources import REAL
from fdrbench import PluginError, Reading
from fdrbench.harness.assess import assess, fitted
from fdrbench.harness.repeats import repeats_needed
from fdrbench.harness.settings import Settings
from fdrbench.harness.trial import Runner
from fdrbench.inputs.load import load_files

DATA = {data.name: data for data in DEVELOPMENT + REPORTING + REAL + SHAPED}
TARGETS = (0.02, 0.05, 0.1, 0.25, 0.5)
PROBABILITIES = (0.2, 0.5, 0.9)
SYNTHESISERS = {
    "cart": {},
    "cart, 5-row leaves": {"synthesiser_options": {"leaf_size": 5}},
    **{name: {"synthesiser": name} for name in ("arf", "marginal", "copula", "ctgan", "synthpop", "r-arf")},
}
_LINKERS = LINKERS | FOR_SHAPES | WRAPPED | R_PACKAGES


def settings_of(linker, synthesiser, **more):
    return Settings(**_LINKERS[linker][1], **SYNTHESISERS[synthesiser], **more)


def link(name, linkers, synthesiser):
    """Each linker's trial on one data set. They meet the same decoys, so the synthesiser is fitted once."""
    files, _ = load_files(*DATA[name].load(), Reading(person=DATA[name].person))
    trials, decoys = {}, None
    for linker in linkers:
        if linker == "nearest text" and all(field.kind != "name" for field in files.fields):
            continue
        settings = settings_of(linker, synthesiser)
        runner = Runner(files, settings)
        decoys = runner.decoys = decoys or runner.decoys
        try:
            trial = runner.start()
            trials[linker] = runner.extend(trial, repeats_needed(trial, partial(fitted, trial), settings))
        except PluginError as error:
            print(f"{name} is left out for {linker}: {str(error)[:80]}", file=sys.stderr)
    return trials


def score(name, linkers, synthesiser="cart", link=link, finished=False):
    """Rows for up to three thresholds per linker, chosen without labels, for the sets that `max_fdr` picks, and audits.

    `finished` scores what `evaluate` gives: the same links, without the repeats.
    """
    data = DATA[name]
    _, truth = load_files(*data.load())
    thresholds = PROBABILITIES if data in REAL or data in SHAPED else None
    points, selections, audits = [], [], []
    for linker, trial in link(name, linkers, synthesiser).items():
        if len(trial.base) == 0:
            continue
        trial = replace(trial, draws=(), runs=()) if finished else trial
        result = assess(trial, settings_of(linker, synthesiser, thresholds=thresholds), truth)
        identity = {"data": name, "family": data.family, "linker": linker, "type": _LINKERS[linker][0]}
        rows = result.curve[result.curve["links"] > 0].drop_duplicates("links") if thresholds else _spread(result)
        points.append(rows.assign(**identity, synthesiser=synthesiser))
        if result.headline["links"]:
            audits.append(identity | audited(result, truth))
        chosen = {target: result.choose(target) for target in TARGETS}
        selections += [
            identity | {"target": target, "links": row["links"], "true_fdr": row["true_fdr"]}
            for target, row in chosen.items()
            if row is not None
        ]
    return pd.concat(points) if points else pd.DataFrame(), pd.DataFrame(selections), pd.DataFrame(audits)


def _spread(result):
    """All of the links, the better half of them, and the headline."""
    half = result.scan.iloc[np.abs(result.scan["links"] - len(result.links) / 2).argmin()]
    rows = pd.DataFrame([result.headline, result.scan.iloc[0], half]).assign(headline=[True, False, False])
    return rows.drop_duplicates("links").sort_values("threshold").reset_index(drop=True).infer_objects()
