"""`fdr` against the truth for the preset and the default linker, over several simulated pairs of files.

python -m names.calibration 0.1 4    (from experiments/; a share of the paper's size, and the number of seeds)
"""

import sys

import pandas as pd

import fdrbench
from names.registries import registries
from names.scale import PAPER_CUTOFF

LINKERS = {"preset": ({"preset": "mexico"}, [2.79, PAPER_CUTOFF]), "default": ({}, [0.1, 0.5])}


def curves(share, seeds):
    for seed in range(seeds):
        files = registries(share, seed)
        for linker, (options, cuts) in LINKERS.items():
            result = fdrbench.estimate(
                files.a, files.b, files.fields, truth="id", thresholds=cuts, linker_options=options
            )
            yield result.curve.assign(linker=linker, seed=seed)


if __name__ == "__main__":
    table = pd.concat(curves(float(sys.argv[1]), int(sys.argv[2])), ignore_index=True)
    columns = ["linker", "seed", "threshold", "links", "true_fdr", "fdr", "fdr_low", "fdr_high", "fdr_ratio", "verdict"]
    print(table[columns].round(4).to_string(index=False))
    for column in ("fdr", "fdr_ratio"):
        errors = (table[column] / table["true_fdr"] - 1).abs()
        print(f"{column}: median relative error {errors.median():.1%}, 90th percentile {errors.quantile(0.9):.1%}")
    covered = table["true_fdr"].between(table["fdr_low"], table["fdr_high"]).mean()
    width = ((table["fdr_high"] - table["fdr_low"]) / 2 / table["true_fdr"]).median()
    print(f"Intervals cover {covered:.0%}, with a median half-width of {width:.0%} of the truth.")
