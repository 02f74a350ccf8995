"""The guard's false alarms and its detection of a doubled FDR, from 3.5% and from 1%.

python -m studies.guarding    (from experiments/)
"""

from dataclasses import replace
from itertools import permutations, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import fdrbench
from fdrbench.datasets.demo import demo_files
from fdrbench.studies.checking import check

SEEDS = range(20)


def with_one_percent(seed=0):
    return fdrbench.simulate("names", size_a=4000, size_b=5000, power=0.5, seed=seed)


def thresholds(files, true_fdr):
    """The thresholds that give this true FDR and twice that, as if someone had loosened the rule."""
    scan = fdrbench.estimate(files.a, files.b, files.fields, truth="id", repeats=1).scan
    return [scan.loc[(scan["true_fdr"] - times * true_fdr).abs().idxmin(), "threshold"] for times in (1, 2)]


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
    for (simulated, level), new_files in product(((demo_files, 0.035), (with_one_percent, 0.01)), (False, True)):
        cuts, results = thresholds(simulated(), level), []
        for seed in SEEDS:
            made = simulated(seed * new_files)
            results.append(
                fdrbench.estimate(made.a, made.b, made.fields, truth="id", seed=seed, thresholds=cuts, repeats=3)
            )
        before, after = (np.mean([at(result, cut).headline["true_fdr"] for result in results]) for cut in cuts)
        print(f"{'New' if new_files else 'The same'} files, from {before:.2%} to {after:.2%}")
        for labels, runs in (("labelled", results), ("unlabelled", list(map(unlabelled, results)))):
            usual, doubled = ([at(result, threshold) for result in runs] for threshold in cuts)
            print(f"  {labels}: false alarms {alarms(usual, usual):.1%}, detection {alarms(usual, doubled):.1%}")
