"""How much time the harness adds to a wrapped tool.

python -m plugins.overhead [splink recordlinkage fastlink] [--repeats N]    (from experiments/; needs FDRBENCH_DATA)

A whole estimate, with its decoys and statistics, is timed against the tool called directly on the same files:
once without decoys, and once for each repeat. Python's libraries are loaded beforehand; R's start counts on both sides.
"""

import argparse
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from real_data import SHIW_AREAS, SHIW_FIELDS, shiw
from timing import measure

import fdrbench
from fdrbench.harness.decoys import DecoySource
from fdrbench.harness.settings import Settings
from fdrbench.inputs.load import load_files

BLOCK, *COMPARED = SHIW_FIELDS
FASTLINK = """
a <- read.csv("a.csv")
for (file in Sys.glob("b*.csv")) {
  fastLink::fastLink(a, read.csv(file), names(a), threshold.match = 0.5, tol.em = 1e-6, n.cores = 1)
}
"""


def splink():
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on
    from splink.comparison_library import ExactMatch

    comparisons = [ExactMatch(name).configure(term_frequency_adjustments=True) for name in SHIW_FIELDS]
    settings = SettingsCreator("link_only", comparisons, [block_on(BLOCK)], 3e-5, retain_matching_columns=False)

    def train(linker):
        linker.training.estimate_u_using_random_sampling(2e6, seed=1, min_count_per_level=None)
        for rule in (block_on(BLOCK, "SESSO"), block_on("IREG", "STUDIO", "STACIV")):
            linker.training.estimate_parameters_using_expectation_maximisation(rule, True, True)

    def direct(a, bs):
        for b in bs:
            api = DuckDBAPI()
            linker = Linker([api.register(frame.reset_index(names="unique_id")) for frame in (a, b)], settings, "ERROR")
            train(linker)
            linker.inference.predict(0.1).as_pandas_dataframe()

    return shiw(), {"settings": settings, "train": train, "min_probability": 0.1}, direct


def recordlinkage():
    from recordlinkage import Compare, ECMClassifier, Index

    indexer, comparer = Index().block(BLOCK), Compare()
    for name in COMPARED:
        comparer.exact(name, name)

    def direct(a, bs):
        for b in bs:
            vectors, classifier = comparer.compute(indexer.index(a, b), a, b), ECMClassifier()
            classifier.fit(vectors)
            classifier.prob(vectors)

    options = {"indexer": indexer, "comparer": comparer, "classifier": ECMClassifier(), "min_probability": 0.1}
    return shiw(), options, direct


def fastlink():
    def direct(a, bs):
        with TemporaryDirectory() as folder:
            for name, frame in [("a", a), *((f"b{k}", b) for k, b in enumerate(bs))]:
                frame.to_csv(Path(folder, f"{name}.csv"), index=False)
            subprocess.run(["Rscript", "-"], input=FASTLINK, text=True, cwd=folder, capture_output=True, check=True)

    return shiw(AREA3=SHIW_AREAS["centre"]), {"min_probability": 0.5}, direct


def main(tool, repeats):
    (a, b), options, direct = TOOLS[tool]()
    files, _ = load_files(a, b, SHIW_FIELDS)
    source = DecoySource(files, Settings())
    bs = [files.b, *(source.draw(repeat).augment(files.b) for repeat in range(repeats))]
    fdrbench.estimate(a.head(500), b.head(600), SHIW_FIELDS, tool, linker_options=options, repeats=1)
    alone = measure(direct, files.a, bs)
    wrapped = measure(fdrbench.estimate, a, b, SHIW_FIELDS, tool, linker_options=options, repeats=repeats)
    print(f"{tool}: alone {alone}, in the harness {wrapped}: {wrapped.wall / alone.wall - 1:+.1%} of wall time")


TOOLS = {"splink": splink, "recordlinkage": recordlinkage, "fastlink": fastlink}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", nargs="*", default=list(TOOLS))
    parser.add_argument("--repeats", type=int, default=10)
    arguments = parser.parse_args()
    for tool in arguments.tools:
        main(tool, arguments.repeats)
