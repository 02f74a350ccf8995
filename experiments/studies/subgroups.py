"""How near the FDR by subgroup comes to the truth on real sources, and how often its interval covers it.

python -m studies.subgroups    (from experiments/)
"""

import pandas as pd
from accuracy.scoring import DATA
from joblib import Parallel, delayed

import fdrbench
from fdrbench.analysis.subgroups import banded

#: Columns to group by, of which some are linking fields and some are not.
COLUMNS = {
    "baseball": ["birth_year_a", "bats_b"],
    "artists": ["birth_year_a", "death_year_b"],
    "historical": ["gender_a"],
    "shiw": ["IREG_a", "ANASCI_b", "NCOMP_a"],
    "gss": ["race_a", "birth_year_b", "marital_a"],
    "nba": ["position_a", "first_season_b"],
    "congress": ["chamber_a", "birth_year_b"],
    "union_army": ["birth_year_a"],
}


def groups(data):
    a, b, fields, _ = data.load()
    result = fdrbench.estimate(a, b, fields, thresholds=[0.2], repeats=3)
    if not result.headline["links"]:
        return pd.DataFrame()
    linked, tables = fdrbench.analyse(result, a, b), []
    table = linked.table()
    for column in COLUMNS[data.family]:
        name, side = column[:-2], column[-1]
        values = banded(getattr(linked.records, side)[name], None).take(table[f"{side}_row"]).to_numpy()
        true = (table["id_a"] != table["id_b"]).groupby(values).mean().rename("true_fdr")
        rows = linked.fdr_by(column).astype({"group": object}).dropna(subset=["group", "fdr"])
        linking = name in [field.partition(":")[0] for field in fields]
        tables.append(rows.assign(true_fdr=rows["group"].map(true), source=data.family, linking=linking))
    return pd.concat(tables)


if __name__ == "__main__":
    chosen = [data for name, data in DATA.items() if data.family in COLUMNS and name.endswith("0.50")]
    table = pd.concat(Parallel(2)(map(delayed(groups), chosen)), ignore_index=True)
    table["covered"] = table["true_fdr"].between(table["fdr_low"] - 1e-12, table["fdr_high"] + 1e-12)
    table["error"] = (table["fdr"] / table["true_fdr"] - 1).abs().where(table["true_fdr"] * table["links"] >= 50)
    for by in ("source", "linking"):
        print(table.groupby(by).agg({"group": "size", "covered": "mean", "error": "median"}).round(3).to_string())
    many = table.dropna(subset="error")
    print(f"Covered in {table['covered'].mean():.1%} of {len(table)} groups")
    print(f"50 false links: {many['covered'].mean():.1%} of {len(many)}, median error {many['error'].median():.1%}")
