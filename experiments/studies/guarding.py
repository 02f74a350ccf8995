"""The guard's false alarms and its detection of a doubled FDR on the demo data.

python -m studies.guarding    (from experiments/)
"""

from dataclasses import replace
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import fdrbench
from fdrbench.guard.check import check
from fdrbench.simulation.demo import demo_files

SEEDS = range(30)


def doubling_threshold():
    """The threshold at which the demo's true FDR is twice that at 0.5, as if someone had loosened the rule."""
    files = demo_files()
    result = fdrbench.estimate(files.a, files.b, files.fields, truth="id")
    return result.scan.loc[(result.scan["true_fdr"] - 2 * result.headline["true_fdr"]).abs().idxmin(), "threshold"]


def alarms(baselines, subjects):
    """The share of failed checks, over every baseline and every subject with another seed."""
    with TemporaryDirectory() as folder:
        for seed, result in enumerate(baselines):
            check(result, Path(folder, f"{seed}.json"), update=True)
        return np.mean([not check(subjects[j], Path(folder, f"{i}.json")) for i, j in permutations(SEEDS, 2)])


def unlabelled(result):
    curve, scan = (table.drop(columns="true_fdr") for table in (result.curve, result.scan))
    return replace(result, curve=curve, scan=scan)


def at(result, threshold):
    """The same run, with its curve cut to one threshold."""
    return replace(result, curve=result.curve[result.curve["threshold"] == threshold])


if __name__ == "__main__":
    loose = doubling_threshold()
    for name, files in (("same files", lambda seed: demo_files()), ("new files", demo_files)):
        results = []
        for seed in SEEDS:
            made = files(seed)
            results.append(
                fdrbench.estimate(made.a, made.b, made.fields, truth="id", seed=seed, thresholds=[loose, 0.5])
            )
        for labels, runs in (("labelled", results), ("unlabelled", list(map(unlabelled, results)))):
            usual, doubled = ([at(result, threshold) for result in runs] for threshold in (0.5, loose))
            print(f"{name}, {labels}: false alarms {alarms(usual, usual):.1%}, detection {alarms(usual, doubled):.1%}")
        before, after = (np.mean([at(result, cut).headline["true_fdr"] for result in results]) for cut in (0.5, loose))
        print(f"{name}: the true FDR went from {before:.2%} to {after:.2%}")
