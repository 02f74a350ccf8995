"""Replicate the SHIW Centre results of Robach, Hof and van de Wiel (2025) with fastLink and BRL.

python -m plugins.shiw_centre --cache DIR [--linkers fastlink brl]    (from experiments/)

It needs FDRBENCH_DATA and the R packages. The cache keeps each linkage, so that a second run only estimates.
It holds decoys made from the survey's records, so keep it outside the repository.
"""

import argparse
from functools import partial
from itertools import product
from pathlib import Path

import joblib
from real_data import SHIW_AREAS, SHIW_FIELDS, shiw

from fdrbench.harness.assess import assess
from fdrbench.harness.decoys import DecoySource
from fdrbench.harness.linking import Linking
from fdrbench.harness.settings import Settings
from fdrbench.harness.trial import Trial
from fdrbench.inputs.load import load_files

THRESHOLD = 0.5
REPEATS = {"fastlink": 5, "brl": 3}
# The true FDR and the bias of fdr_ratio on the authors' slides.
PUBLISHED = {
    ("fastlink", "synthpop"): ("0.727", "+0.002"),
    ("fastlink", "r-arf"): ("0.727", "-0.014"),
    ("brl", "synthpop"): ("0.222", "-0.001"),
    ("brl", "r-arf"): ("0.218", "-0.049"),
}
HEADINGS = """\
| Linker, decoys | Published FDR | Here | Published bias | Here | Links | True FDR | `fdr` (95%) | `fdr_model` |
|---|---|---|---|---|---|---|---|---|"""


def cached(path, compute):
    if not path.exists():
        joblib.dump(compute(), path)
    return joblib.load(path)


def replicate(linker, synthesiser, cache):
    files, truth = load_files(*shiw(AREA3=SHIW_AREAS["centre"]), SHIW_FIELDS, "ID")
    # The authors' probabilities start lower, but no pair below 0.5 can displace one above it.
    options = {"min_probability": THRESHOLD}
    settings = Settings(
        linker=linker, linker_options=options, synthesiser=synthesiser, repeats=REPEATS[linker], thresholds=[THRESHOLD]
    )
    linking, source = Linking(files, settings), DecoySource(files, settings)
    base, draws, runs = cached(cache / linker, linking.run), [], []
    for repeat in range(settings.repeats):
        draws.append(cached(cache / f"{synthesiser}-{repeat}", partial(source.draw, repeat)))
        runs.append(cached(cache / f"{linker}-{synthesiser}-{repeat}", partial(linking.run, draws[-1])))
    result = assess(Trial(files, "probability", base, tuple(draws), tuple(runs)), settings, truth)
    row, with_decoys = result.curve.iloc[0], result.repeats["true_fdr"].mean()
    published_fdr, published_bias = PUBLISHED.get((linker, synthesiser), ("", ""))
    return [
        f"`{linker}`, `{synthesiser}`",
        published_fdr,
        f"{with_decoys:.3f}",
        published_bias,
        f"{row['fdr_ratio'] - with_decoys:+.3f}",
        f"{row['links']:,}",
        f"{row['true_fdr']:.3f}",
        f"{row['fdr']:.3f} ({row['fdr_low']:.3f} to {row['fdr_high']:.3f})",
        f"{row['fdr_model']:.3f}",
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--linkers", nargs="+", choices=REPEATS, default=list(REPEATS))
    parser.add_argument("--synthesisers", nargs="+", default=["synthpop", "r-arf", "cart"])
    parser.add_argument("--cache", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    print(HEADINGS)
    for linker, synthesiser in product(arguments.linkers, arguments.synthesisers):
        print("|", " | ".join(replicate(linker, synthesiser, arguments.cache)), "|", flush=True)
