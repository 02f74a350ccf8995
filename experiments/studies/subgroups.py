"""How near the FDR by subgroup comes to the truth, and how often its interval covers it.

python -m studies.subgroups    (from experiments/)
"""

import pandas as pd
from real_data import SHIW_FIELDS, shiw

import fdrbench
from fdrbench.analysis.linked import analyse


def groups(name, a, b, fields, truth, column):
    linked = analyse(fdrbench.estimate(a, b, fields), a, b)
    table = linked.table()
    true = (table[f"{truth}_a"] != table[f"{truth}_b"]).groupby(table[f"{column}_a"]).mean()
    return linked.fdr_by(column).join(true.rename("true_fdr"), on="group").dropna().assign(data=name)


def all_groups():
    for preset, column, power in (("names", "town", 0.1), ("weak", "education", 1), ("nltcs", "state", 0.3)):
        for seed in range(8):
            files = fdrbench.simulate(preset, power=power, seed=seed)
            yield groups(preset, files.a, files.b, files.fields, "id", column)
    yield groups("SHIW", *shiw(), SHIW_FIELDS, "ID", "IREG")


if __name__ == "__main__":
    table = pd.concat(all_groups(), ignore_index=True)
    table["covered"] = table["true_fdr"].between(table["fdr_low"], table["fdr_high"])
    table["error"] = (table["fdr"] - table["true_fdr"]).abs()
    print(table.groupby("data")[["links", "true_fdr", "error", "covered"]].mean().round(3).to_string())
    print(f"Covered in {table['covered'].mean():.1%} of {len(table)} groups")
