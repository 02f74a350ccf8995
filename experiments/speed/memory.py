"""An estimate's peak memory for each pair that the linker returns: python -m speed.memory [CAP_IN_GB]"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
import psutil

import fdrbench


def identical(a, b):
    """Equal on every field, so the pairs are copies of a few."""
    return a.reset_index(names="a_row").merge(b.reset_index(names="b_row"))[["a_row", "b_row"]].assign(weight=1.0)


def distinct(a, b):
    """Every pair in a block, each with a score of its own that decoys shift: the worst case."""
    pairs = identical(a[["birth_year"]], b[["birth_year"]])
    left, right = (
        pd.util.hash_pandas_object(file, index=False).to_numpy(float)[pairs[row]]
        for file, row in ((a, "a_row"), (b, "b_row"))
    )
    return pairs.assign(weight=np.abs(left - right) * len(b))


def measure(linker, fields, cap):
    files = fdrbench.simulate("names", size_a=SIZES[linker.__name__], size_b=SIZES[linker.__name__], missing=0)
    fdrbench.estimate(files.a[:500], files.b[:500], fields, linker)
    if cap:
        resource.setrlimit(resource.RLIMIT_AS, (int(cap * 2**30),) * 2)
    before, started = psutil.Process().memory_info().rss, time.perf_counter()
    try:
        pairs = len(fdrbench.estimate(files.a, files.b, fields, linker).links)
    except fdrbench.InputError as error:
        return f"{linker.__name__}: refused after {time.perf_counter() - started:.1f} s. {error}"
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return f"{linker.__name__}: {pairs:,} pairs, {peak / pairs:.0f} bytes each, {time.perf_counter() - started:.0f} s"


SIZES = {"identical": 34_000, "distinct": 24_000}

if __name__ == "__main__":
    cap = float(sys.argv[1]) if sys.argv[1:] else None
    for case in ((identical, "birth_year,sex"), (distinct, "given_name:name,surname:name,birth_year,sex")):
        with ProcessPoolExecutor(1) as pool:
            print(pool.submit(measure, *case, cap).result())
