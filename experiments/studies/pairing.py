"""How often the paired intervals of `compare` cover the true differences between linkers.

python -m studies.pairing    (from experiments/)
"""

from fdrbench.studies.comparison import compare

SHAPES = {
    "names": {"power": 0.05, "errors": 0.08},
    "nltcs": {"power": 0.3},
    "weak": {"power": 2, "overlap": 0.8},
}

if __name__ == "__main__":
    data = [
        {"name": f"{preset} {seed}", "simulate": {"preset": preset, "seed": seed} | settings}
        for preset, settings in SHAPES.items()
        for seed in range(12)
    ]
    linkers = [{"name": "fs", "one_to_one": [True, False]}, "bipartite"]
    comparison = compare({"data": data, "linkers": linkers, "threshold": 0.5, "store": False})
    runs, pairs = comparison.runs.set_index(["data", "linker"]), comparison.differences
    first, second = (runs.loc[list(zip(pairs["data"], pairs[side], strict=True))] for side in ("linker", "versus"))
    truths = {
        "fdr": lambda side: side["true_fdr"].to_numpy(),
        "true_links": lambda side: (side["links"] * (1 - side["true_fdr"])).to_numpy(),
    }
    for measure, truth in truths.items():
        true = truth(first) - truth(second)
        covered = (pairs[f"{measure}_low"] <= true) & (true <= pairs[f"{measure}_high"])
        print(f"{measure}: covered in {covered.mean():.1%} of {len(pairs)} differences")
