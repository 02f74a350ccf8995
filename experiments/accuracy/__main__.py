"""Run the accuracy suite from the experiments folder: python -m accuracy FOLDER [OPTIONS]

Finished linkages are kept in FOLDER, so an interrupted run resumes, and a change to the estimator is scored without
linking again. Use a new folder after changing a linker, a synthesiser or a data set.
"""

import argparse
from pathlib import Path

import pandas as pd
from joblib import Memory, Parallel, delayed

from accuracy import figures
from accuracy.datasets import DATA, SMALL, SMALLEST
from accuracy.linkers import LINKERS, R_PACKAGES, WRAPPED
from accuracy.scoring import SYNTHESISERS, link, score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=["development", "reporting"], default="reporting")
    parser.add_argument("--wrapped", action="store_true", help="add splink and recordlinkage")
    parser.add_argument("--r-packages", nargs="+", choices=R_PACKAGES, help="score these linkers instead")
    parser.add_argument("--synthesisers", nargs="+", choices=SYNTHESISERS, help="rank these instead")
    parser.add_argument("--small", nargs="+", choices=DATA, help="other data sets for those three")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()

    cached = Memory(options.folder, verbose=0).cache(link)
    results = Parallel(options.workers)(delayed(score)(*job, link=cached) for job in jobs(options))
    points, selections = (pd.concat(tables, ignore_index=True) for tables in zip(*results, strict=True))
    points = figures.with_errors(points)
    if options.synthesisers:
        print(figures.by(points, "synthesiser").sort_values("fdr error").to_string(), figures.flags(points), sep="\n")
        return
    if options.r_packages:
        print(figures.headlines(points))
        return
    points.to_csv(options.folder / "rows.csv", index=False)
    figures.plot(points).savefig(options.folder / "accuracy.png", dpi=110)
    print(figures.summary(points, selections))


def jobs(options):
    """The arguments of each call of `score`."""
    if options.synthesisers:
        linkers = ["fs many-to-many", "fs", "unique match"]
        return [(name, linkers, each, False) for each in options.synthesisers for name in options.small or SMALL]
    if options.r_packages:
        return [(name, [each], "cart", False) for each in options.r_packages for name in options.small or SMALLEST]
    built_in = [(name, list(LINKERS)) for name, data in DATA.items() if data.half == options.half]
    return built_in + [(name, [each]) for name in options.small or SMALL for each in WRAPPED if options.wrapped]


if __name__ == "__main__":
    main()
