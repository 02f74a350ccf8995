"""Our cart and arf beside R's synthpop and arf, at equal leaf sizes: their speed, and how alike their decoys are.

python -m plugins.synthesisers    (from experiments/; needs FDRBENCH_DATA and the R packages)

R runs in this process, and every tool has run once before it is timed, so no start-up time is counted.
"""

from itertools import combinations

import numpy as np
import pandas as pd
from real_data import SHIW_FIELDS, shiw
from timing import measure

from fdrbench.inputs.load import load_files
from fdrbench.plugins.registry import make_synthesiser

RIVALS = [("cart", "synthpop", 5), ("arf", "r-arf", 2), ("arf", "r-arf", 20)]


def decoys(name, options, files, records, size, seed=0):
    synthesiser = make_synthesiser(name, files.fields, options, seed)
    synthesiser.fit(records)
    return synthesiser.sample(size, np.random.default_rng(seed)).records


def distance(first, second):
    """The mean total variation distance between their two-way tables."""
    tables = [[each.value_counts(list(pair), True) for each in (first, second)] for pair in combinations(first, 2)]
    return np.mean([one.sub(other, fill_value=0).abs().sum() / 2 for one, other in tables])


def main():
    files, _ = load_files(*shiw(), SHIW_FIELDS)
    real = files.large
    for ours, theirs, leaf_size in RIVALS:
        options, timings = {"leaf_size": leaf_size}, []
        for name in (ours, theirs):
            decoys(name, options, files, real.head(300), 30)
            timings.append(measure(decoys, name, options, files, real, len(real) // 10))
        speed = timings[1].cpu / timings[0].cpu
        print(f"Leaves of {leaf_size}: {ours} {timings[0]}, {theirs} {timings[1]}: {speed:.1f} times as fast")

    options = {"leaf_size": 5}
    reference = decoys("synthpop", options, files, real, len(real), seed=1)
    rows = {}
    for name, its_options in (("synthpop", options), ("cart", options), ("marginal", {})):
        drawn = decoys(name, its_options, files, real, len(real), seed=2)
        rows[name] = {
            "distance from synthpop": distance(drawn, reference),
            "share equal to a record of B": len(drawn.merge(real.drop_duplicates())) / len(drawn),
            "equal records of A per decoy": len(drawn.merge(files.small)) / len(drawn),
        }
    print(pd.DataFrame(rows).T.to_string(float_format="{:.3f}".format))


if __name__ == "__main__":
    main()
