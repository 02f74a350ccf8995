"""Run an accuracy suite from the experiments folder: python -m accuracy FOLDER [OPTIONS]

Finished linkages are kept in FOLDER, so an interrupted run resumes, and a change to the estimator is scored without
linking again. Use a new folder after changing a linker, a synthesiser or a data set.
"""

import argparse
from pathlib import Path

import pandas as pd
from joblib import Memory, Parallel, delayed

from accuracy import audits, figures
from accuracy.datasets import SMALL, SMALLEST
from accuracy.linkers import LINKERS, R_PACKAGES, WRAPPED
from accuracy.scoring import DATA, SYNTHESISERS, link, score

#: Each part, and the fewest false links in a row whose relative error is scored.
PARTS = {"design": 50, "validation": 50, "held-out": 50, "development": 100, "reporting": 100}
PARTS |= {"real-shapes": 50, "generated-shapes": 50}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=PARTS, default="held-out", help="see docs/accuracy.md")
    parser.add_argument("--finished", action="store_true", help="score `evaluate`, which has no synthetic decoys")
    parser.add_argument("--wrapped", action="store_true", help="add splink, recordlinkage and the nearest text")
    parser.add_argument("--r-packages", nargs="+", choices=R_PACKAGES, help="score these linkers instead")
    parser.add_argument("--synthesisers", nargs="+", choices=SYNTHESISERS, help="rank these instead")
    parser.add_argument("--small", nargs="+", choices=DATA, metavar="NAME", help="other data sets for those two")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()

    cached = Memory(options.folder, verbose=0).cache(link)
    results = Parallel(options.workers)(
        delayed(score)(*job, link=cached, finished=options.finished) for job in jobs(options)
    )
    points, selections, audited = (pd.concat(tables, ignore_index=True) for tables in zip(*results, strict=True))
    points = figures.with_errors(points, PARTS[options.part])
    if options.finished:
        print(figures.by(points, "type").to_string())
    elif options.synthesisers:
        print(figures.by(points, "synthesiser").sort_values("fdr_ratio error").to_string())
    elif options.r_packages:
        print(figures.headlines(points))
    elif options.part.endswith("shapes"):
        points.to_csv(options.folder / f"{options.part}.csv", index=False)
        print(figures.shapes(points).to_string(), audits.summary(audited), sep="\n\n")
    else:
        points.to_csv(options.folder / f"{options.part}.csv", index=False)
        figures.plot(points).savefig(options.folder / f"{options.part}.png", dpi=110)
        audited.to_csv(options.folder / f"{options.part}-audits.csv", index=False)
        print(figures.summary(points, selections), audits.summary(audited), sep="\n\n")


def jobs(options):
    """The arguments of each call of `score`."""
    if options.synthesisers:
        linkers = ["fs many-to-many", "fs", "unique match"]
        return [(name, linkers, each) for each in options.synthesisers for name in options.small or SMALL]
    if options.r_packages:
        return [(name, [each]) for each in options.r_packages for name in options.small or SMALLEST]
    names = [name for name, data in DATA.items() if data.part == options.part]
    wrapped = names if options.part not in ("development", "reporting") else SMALL
    return [(name, DATA[name].linkers or list(LINKERS)) for name in names] + [
        (name, list(WRAPPED)) for name in wrapped if options.wrapped
    ]


if __name__ == "__main__":
    main()
