"""Score the estimate against the labels for one data set and linker."""

import numpy as np
import pandas as pd

from accuracy.datasets import DATA
from accuracy.linkers import LINKERS, R_PACKAGES, WRAPPED
from fdrbench.harness.assess import assess
from fdrbench.harness.counts import count_links
from fdrbench.harness.settings import Settings
from fdrbench.harness.trial import Runner
from fdrbench.inputs.files import load_files

TARGETS = (0.02, 0.05, 0.1, 0.25, 0.5)
PUBLISHED = "cart, 5-row leaves"
SYNTHESISERS = {
    "cart": {},
    PUBLISHED: {"synthesiser_options": {"leaf_size": 5}},
    **{name: {"synthesiser": name} for name in ("arf", "marginal", "copula", "ctgan", "synthpop", "r-arf")},
}
_LINKERS = LINKERS | WRAPPED | R_PACKAGES


def settings_of(linker, synthesiser):
    return Settings(**_LINKERS[linker][1], **SYNTHESISERS[synthesiser])


def link(name, linkers, synthesiser):
    """Each linker's trial on one data set. They meet the same decoys, so the synthesiser is fitted once."""
    files, _ = load_files(*DATA[name].load())
    runners = [Runner(files, settings_of(linker, synthesiser)) for linker in linkers]
    for runner in runners:
        runner.decoys = runners[0].decoys
    return [runner.extend(runner.start(), Settings().repeats) for runner in runners]


def score(name, linkers, synthesiser="cart", published=True, link=link):
    """Rows for three thresholds per linker, chosen without labels, and rows for the sets that `max_fdr` picks."""
    data, trials = DATA[name], link(name, linkers, synthesiser)
    recipes = link(name, linkers, PUBLISHED) if published else trials
    _, truth = load_files(*data.load())
    points, selections = [], []
    for linker, trial, recipe in zip(linkers, trials, recipes, strict=True):
        if len(trial.base) == 0:
            continue
        result = assess(trial, settings_of(linker, synthesiser), truth)
        identity = {"data": name, "family": data.family, "linker": linker, "type": _LINKERS[linker][0]}
        rows = _thresholds(result).assign(**identity, synthesiser=synthesiser)
        if published:
            rows["published"] = count_links(recipe, rows["threshold"].to_numpy(), None).curve["fdr_ratio"]
        points.append(rows)
        chosen = {target: result.choose(target) for target in TARGETS}
        selections += [
            identity | {"target": target, "links": row["links"], "true_fdr": row["true_fdr"]}
            for target, row in chosen.items()
            if row is not None
        ]
    return pd.concat(points) if points else pd.DataFrame(), pd.DataFrame(selections)


def _thresholds(result):
    """All of the links, the better half of them, and the headline."""
    half = result.scan.iloc[np.abs(result.scan["links"] - len(result.links) / 2).argmin()]
    rows = pd.DataFrame([result.headline, result.scan.iloc[0], half]).assign(headline=[True, False, False])
    return rows.drop_duplicates("links").sort_values("threshold").reset_index(drop=True).infer_objects()
