"""Time and memory of whole commands, from CSV files to saved results, with the accuracy of each estimate.

python -m names.scale 0.01 0.1 1    (from experiments/; the arguments are shares of the paper's size)
"""

import argparse
import tempfile
from pathlib import Path

from timing import measure_command

import fdrbench
from fdrbench.datasets.mexico import FIELDS
from names.registries import DEATHS, DISCHARGES

LINKERS = {"preset": ["--linker-option", "preset=mexico"], "default": []}
PAPER_CUTOFF = 7.9


def benchmark(share, folder, commands):
    sizes = [f"--size-a={round(DISCHARGES * share)}", f"--size-b={round(DEATHS * share)}"]
    measure_command("-m", "fdrbench", "simulate", "--preset=mexico", *sizes, f"--out={folder / 'data'}")
    files = [folder / "data" / "a.csv", folder / "data" / "b.csv", "--fields", ",".join(map(str, FIELDS))]
    for name, options in LINKERS.items():
        for command in commands:
            cutoff = PAPER_CUTOFF if name == "preset" else 0.5
            scoring = ["--truth=id", f"--thresholds={cutoff}"] if command == "estimate" else []
            timing = measure_command("-m", "fdrbench", command, *files, *options, *scoring, "--out", folder / command)
            print(f"{share:g} of the paper's size, {name}, {command}: {timing}", flush=True)
            if command == "estimate":
                result = fdrbench.load(folder / command)
                row = result.headline
                print(
                    f"  {result.summary['model']['candidates']:,} candidates; at {cutoff}, {row['links']:,} links, "
                    f"sensitivity {row['true_recall']:.2%}, true FDR {row['true_fdr']:.2%}, fdr {row['fdr']:.2%} "
                    f"({row['fdr_low']:.2%} to {row['fdr_high']:.2%}), {row['verdict']}"
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shares", type=float, nargs="+")
    parser.add_argument("--commands", nargs="+", choices=["link", "estimate"], default=["link", "estimate"])
    arguments = parser.parse_args()
    for share in arguments.shares:
        with tempfile.TemporaryDirectory() as folder:
            benchmark(share, Path(folder), arguments.commands)
