"""Score the estimate against the labels for one data set and linker."""

import numpy as np
import pandas as pd

from accuracy.datasets import DEVELOPMENT, REPORTING
from accuracy.linkers import LINKERS, WRAPPED
from fdrbench.harness.api import estimate_files
from fdrbench.harness.counts import count_links
from fdrbench.harness.settings import Settings
from fdrbench.harness.trial import Runner
from fdrbench.inputs.files import load_files

TARGETS = (0.02, 0.05, 0.1, 0.25, 0.5)
DATA = {data.name: data for data in DEVELOPMENT + REPORTING}
SMALL = ["shiw-8-5", "shiw-9-7", "febrl-6", "febrl-7", "nltcs-32"]
SYNTHESISERS = {
    "cart": {},
    "cart, 5-row leaves": {"synthesiser_options": {"leaf_size": 5}},
    **{name: {"synthesiser": name} for name in ("arf", "marginal", "copula", "ctgan", "synthpop", "r-arf")},
}


def score_by_name(name, linkers, synthesiser=None):
    """`score`, with arguments that can serve as a cache's key."""
    if synthesiser is None:
        return score(DATA[name], linkers)
    tables = score(DATA[name], linkers, published=False, **SYNTHESISERS[synthesiser])
    return tuple(table.assign(synthesiser=synthesiser) for table in tables)


def score(data, linkers, published=True, **decoys):
    """Rows for three thresholds per linker, chosen without labels, and rows for the sets that `max_fdr` picks."""
    files, truth = load_files(*data.load())
    points, selections = [], []
    for linker in linkers:
        kind, arguments = (LINKERS | WRAPPED)[linker]
        result = estimate_files(files, truth, Settings(**arguments, **decoys))
        if result.links.empty:
            continue
        identity = {"data": data.name, "family": data.family, "half": data.half, "linker": linker, "type": kind}
        rows = _thresholds(result)
        if published:
            runner = Runner(files, Settings(**arguments, synthesiser_options={"leaf_size": 5}))
            counts = count_links(runner.extend(runner.start(), 10), rows["threshold"].to_numpy(), None)
            rows["published"] = counts.curve["fdr_ratio"]
        points.append(rows.assign(**identity))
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
