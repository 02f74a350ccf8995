"""Score the estimator without each of its parts, and its fitted constants leaving one source out.

python -m accuracy.ablation FOLDER    (from experiments/; it reuses the linkages of the design part in FOLDER)
"""

import sys
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import pandas as pd
from joblib import Memory, Parallel, delayed

from accuracy.linkers import LINKERS, WRAPPED
from accuracy.scoring import DATA, PROBABILITIES, link, settings_of
from fdrbench.harness.assess import assess, fitted
from fdrbench.inputs.load import load_files
from fdrbench.matching.comparer import Comparer

SCORED = ["fs many-to-many", "fs", "stepwise", "nearest text"]
_NEVER = 1e12

#: What to replace in `fdrbench.estimator` to take each part out.
PARTS = {
    "all parts": {},
    "the model alone": {"real_decoys.ROUNDS": 0, "unexplained.LIKENESS": 0},
    "no real decoys": {"real_decoys.RIDGE": _NEVER, "real_decoys.RELATIVES": 0},
    "no propensities": {"propensity.RIDGE": _NEVER},
    "no crowding": {"crowding.SHAPE": _NEVER},
    "no latent classes": {"dependence._MOST_CLASSES": 1},
    "raw frequencies": {"frequencies._expected_rates": lambda others, records: np.arange(100.0) + 1},
    "no floor for relatives": {"real_decoys.RELATIVES": 0},
    "no crossed names": {"reference.uncrossed": lambda *_: ()},
    "no synthetic decoys": {"unexplained.LIKENESS": 0},
}
#: Other values of the fitted constants.
CONSTANTS = {
    f"{name} = {value}": {name: value}
    for name, values in {
        "crowding.SHAPE": (1.5, 6),
        "propensity.RIDGE": (4, 25),
        "real_decoys.RIDGE": (1.5, 6),
        "real_decoys.ROUNDS": (4,),
    }.items()
    for value in values
}


def rows_of(name, link):
    """The estimate and the truth at each threshold, for every variant and linker."""
    trials = link(name, list(LINKERS), "cart") | link(name, list(WRAPPED), "cart")
    _, truth = load_files(*DATA[name].load())
    comparer, tables = Comparer(trials["fs"].files.known.small, trials["fs"].files.fields), []
    for variant, changes in (PARTS | CONSTANTS).items():
        with ExitStack() as stack:
            for target, value in changes.items():
                stack.enter_context(patch(f"fdrbench.estimator.{target}", value))
            for linker in SCORED[: None if variant in PARTS else -1]:
                if (trial := trials.get(linker)) and len(trial.base):
                    estimator = fitted(trial, comparer)
                    curve = assess(trial, settings_of(linker, "cart", thresholds=PROBABILITIES), truth, estimator).curve
                    curve = curve.assign(variant=variant, linker=linker, false=curve["true_fdr"] * curve["links"])
                    tables.append(curve[curve["false"].round() >= 50].drop_duplicates("links"))
    return pd.concat(tables).assign(source=DATA[name].family)


def _figures(errors):
    return {"median": errors.abs().median(), "p90": errors.abs().quantile(0.9), "too low": (errors < -0.15).mean()}


def left_out(rows):
    """Each source's errors under the constants that have the lowest mean error on the other sources."""
    rows = rows[rows["variant"].isin(["all parts", *CONSTANTS])]
    for source, own in rows.groupby("source"):
        others = rows[rows["source"] != source]
        best = others["error"].abs().clip(upper=0.5).groupby(others["variant"]).mean().idxmin()
        yield own[own["variant"] == best]


if __name__ == "__main__":
    cached = Memory(sys.argv[1], verbose=0).cache(link)
    names = [name for name, data in DATA.items() if data.part == "design" and not name.endswith("0.50")]
    rows = pd.concat(Parallel(2)(delayed(rows_of)(name, cached) for name in names), ignore_index=True)
    rows["error"] = rows["fdr"] * rows["links"] / rows["false"] - 1
    text, rest = (rows[(rows["linker"] == "nearest text") == is_text] for is_text in (True, False))
    table = pd.DataFrame({name: _figures(part["error"]) for name, part in rest.groupby("variant", sort=False)}).T
    table.loc["constants, leaving one source out"] = _figures(pd.concat(left_out(rest))["error"])
    table["nearest text"] = text["error"].abs().groupby(text["variant"]).median()
    print((100 * table).round(1).to_string(), f"{(rest['variant'] == 'all parts').sum()} rows", sep="\n")
