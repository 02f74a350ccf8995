"""Run the benchmarks from the experiments folder: python -m speed [OPTIONS]

With no option it runs them all, which takes some hours.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from speed import features
from speed.peers import PARTS
from speed.shapes import SHAPES


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", nargs="*", choices=PARTS, default=list(PARTS))
    parser.add_argument("--shapes", nargs="*", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--rows", nargs="+", type=int, default=[1000, 30_000, 1_000_000])
    parser.add_argument("--commands", nargs="+", help="time only these commands, and not the API")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with TemporaryDirectory() as scratch:
        # A first pass, untimed, loads and compiles everything.
        if not options.commands:
            folder = Path(scratch, "first")
            list(features.functions(folder, features.write(SHAPES["names"], 500, folder)))
        for part in options.peers:
            PARTS[part](Path(scratch))
        for shape in options.shapes:
            for rows in options.rows:
                folder = Path(scratch, f"{shape}-{rows}")
                fields = features.write(SHAPES[shape], rows, folder)
                steps = [features.commands(folder, fields, options.commands)]
                if not options.commands:
                    steps = [features.functions(folder, fields), *steps]
                for step in steps:
                    for name, timing in step:
                        print(f"{shape:14}{rows:>10,}  {name:30}{timing}")


if __name__ == "__main__":
    main()
