"""How often the tuned choice meets its target, and its true links against the best choice made with labels.

python -m studies.tuning    (from experiments/)
"""

from tempfile import TemporaryDirectory

import pandas as pd
from real_data import SHIW_AREAS, SHIW_FIELDS, febrl, shiw

from fdrbench.studies.tuning import tune

LINKERS = [
    {"name": "fs", "one_to_one": [True, False], "grid": {"term_frequencies": [True, False]}},
    {"name": "bipartite", "grid": {"term_frequencies": [True, False]}},
]


def _simulated(seed, preset, size_a, size_b, **settings):
    return {"name": preset, "simulate": {"preset": preset, "size_a": size_a, "size_b": size_b, "seed": seed} | settings}


def _real(name, files, fields, truth):
    return {"name": name, "a": files[0], "b": files[1], "fields": fields, "truth": truth}


def settings():
    """Each data set, with two targets."""
    seven = [*SHIW_FIELDS, "NASCREG", "ACOM5"]
    return [
        (_simulated(101, "names", 8000, 10_000, overlap=0.5, power=0.1, errors=0.06), (0.02, 0.05)),
        (_simulated(102, "names", 5000, 6000, overlap=0.8, power=0.04, errors=0.08), (0.05, 0.1)),
        (_simulated(103, "names", 4000, 9000, overlap=0.3, power=0.15, households=0.4), (0.05, 0.1)),
        (_simulated(104, "names", 6000, 6000, power=0.1, missing=0.06, dependence=0.7), (0.05, 0.1)),
        (_simulated(105, "nltcs", 6000, 8000, overlap=0.7), (0.02, 0.05)),
        (_simulated(106, "nltcs", 7000, 5000, overlap=0.5, power=0.3, drift=0.5), (0.1, 0.2)),
        (_simulated(107, "perinatal", 6000, 7000, power=0.08, moves=0.2, errors=0.08), (0.02, 0.05)),
        (_simulated(108, "weak", 5000, 6000, overlap=0.8, power=2.5), (0.05, 0.1)),
        (_simulated(109, "weak", 4000, 5000, power=1.5, selection=0.5), (0.1, 0.2)),
        (_real("FEBRL4 names", febrl(0.6, 110), "given_name:name,surname:name", "id"), (0.1, 0.2)),
        (_real("FEBRL4 address", febrl(0.7, 111), "surname:name,street_number,state", "id"), (0.05, 0.1)),
        (_real("SHIW north", shiw(AREA3=SHIW_AREAS["north"]), seven, "ID"), (0.3, 0.5)),
    ]


def score(data, target, store):
    tuning = tune({"data": data, "linkers": LINKERS, "store": store}, target)
    curves, winner = tuning.curves, tuning.winner
    meeting = curves[curves["true_fdr"] <= target]
    best = (meeting["links"] * (1 - meeting["true_fdr"])).max()
    record = {"data": data["name"], "target": target, "best": best}
    if winner is None:
        return record | {"true_links": 0, "share": 0.0}
    true = winner["links"] * (1 - winner["true_fdr"])
    return record | dict(winner[["linker", "fdr", "true_fdr"]]) | {"true_links": true, "share": true / best}


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        table = pd.DataFrame([score(data, target, folder) for data, targets in settings() for target in targets])
    print(table.round(3).to_string())
    chosen = table.dropna(subset="true_fdr")
    print(
        f"A choice in {len(chosen)} of {len(table)}; it met the target in {(chosen.true_fdr <= chosen.target).sum()}."
    )
    print(f"True links against the best with labels: median {table.share.median():.1%}, mean {table.share.mean():.1%}.")
