"""Time reading, typing and profiling two files, beside pandas reading them with no checks.

python experiments/inputs/reading.py [RECORDS]
"""

import os
import sys
import tempfile
from pathlib import Path

import pandas as pd

import fdrbench
from fdrbench.inputs.load import load_files
from fdrbench.report.estimate_page import estimate_page

sys.path.insert(0, str(Path(__file__).parents[1]))
from timing import measure


def compare(title, paths, fields, truth, read):
    ours = measure(load_files, *paths, fields, truth, runs=3)
    theirs = measure(lambda: [read(path) for path in paths], runs=3)
    print(f"{title}: fdrbench {ours}; pandas {theirs}")


def main(records):
    if "FDRBENCH_DATA" in os.environ:
        paths = [Path(os.environ["FDRBENCH_DATA"]) / f"shiw{year}.csv" for year in (2020, 2016)]
        fields = "ANASCI,SESSO,STUDIO,STACIV,IREG"
        compare("SHIW, CSV", paths, fields, "ID", pd.read_csv)
        print(f"SHIW, the page: {measure(estimate_page, fdrbench.estimate(*paths, fields, truth='ID'))}")
    made = fdrbench.simulate("names", size_a=records, size_b=records)
    with tempfile.TemporaryDirectory() as folder:
        for ending in ("csv", "parquet"):
            paths = [Path(folder) / f"{side}.{ending}" for side in "ab"]
            for table, path in zip((made.a, made.b), paths, strict=True):
                getattr(table, f"to_{ending}")(path, index=False)
            compare(f"2 x {records:,}, {ending}", paths, made.fields, None, getattr(pd, f"read_{ending}"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
