"""The regression of Robach, Hof and van de Wiel (2025), whose FDR of 0.39 shrank a slope of 20 to 12.2.

Their talk gives the coefficients but not the covariates or the noise, so these are ours. A is linked to B at the
threshold whose true FDR is nearest to 0.39, among those with 500 links or more.
A holds the covariates and B the outcome.

python -m studies.correction    (from experiments/)
"""

from itertools import product

import numpy as np
import pandas as pd
from real_data import SHIW_AREAS, SHIW_FIELDS, shiw
from scipy.special import expit

import fdrbench
from fdrbench.analysis.linked import analyse

TERMS = ["Intercept", "x1", "x2", "x3"]
#: Each model's family and coefficients, and how far x3 follows a linking field, which false partners then share.
MODELS = {
    "linear": ("linear", [-5, 1, 1, 20], 0),
    "linear, x3 tied to birth year": ("linear", [-5, 1, 1, 20], 0.7),
    "logistic": ("logistic", [-1, 0.5, 0.2, 2], 0),
}
LINKAGES, OUTCOMES, TARGET = 20, 3, 0.39


def linked_at(a, b, fields, truth, seed, target):
    """The estimate at the threshold whose true FDR is nearest to the target. Labels choose nothing else."""
    scan = fdrbench.estimate(a, b, fields, truth=truth, seed=seed, repeats=1).scan.query("links >= 500")
    threshold = scan.loc[(scan["true_fdr"] - target).abs().idxmin(), "threshold"]
    return fdrbench.estimate(a, b, fields, truth=truth, seed=seed, thresholds=[threshold])


def with_variables(a, b, truth, born, model, rng):
    """Each person has one set of variables, of which A records the covariates and B the outcome."""
    family, coefficients, tie = model
    year = pd.concat([a, b]).groupby(truth)[born].first().astype(float)
    year, size = ((year - year.mean()) / year.std()).fillna(0), len(year)
    x3 = tie * year + np.sqrt(1 - tie**2) * rng.standard_normal(size)
    people = pd.DataFrame({"x1": rng.integers(2, size=size), "x2": 2 * rng.standard_normal(size), "x3": x3})
    mean = coefficients[0] + people @ coefficients[1:]
    y = mean + 3 * rng.standard_normal(size) if family == "linear" else 1 * (rng.random(size) < expit(mean))
    return a.join(people, on=truth), b.join(y.rename("y"), on=truth)


def fits(name, a, b, fields, truth, seed, target):
    result = linked_at(a, b, fields, truth, seed, target)
    for (label, model), draw in product(MODELS.items(), range(OUTCOMES)):
        files = with_variables(a, b, truth, str(fields[0]), model, np.random.default_rng([seed, draw]))
        table = analyse(result, *files).regress("y ~ x1 + x2 + x3", model[0]).coefficients.loc[TERMS]
        yield table.assign(data=name, model=label, true=model[1], **result.headline[["fdr", "true_fdr"]])


def all_fits():
    for seed in range(LINKAGES):
        files = fdrbench.simulate("weak", size_a=3000, size_b=3500, power=0.8, seed=seed)
        yield from fits("simulated", files.a, files.b, files.fields, "id", seed, TARGET)
    for seed, area in enumerate(SHIW_AREAS.values()):
        yield from fits("SHIW areas", *shiw(AREA3=area), SHIW_FIELDS, "ID", seed, TARGET)


if __name__ == "__main__":
    table = pd.concat(all_fits()).reset_index()
    for fit in ("naive", "corrected"):
        table[f"{fit}_covers"] = table["true"].between(table[f"{fit}_low"], table[f"{fit}_high"])
    table["width"] = table["corrected_high"] - table["corrected_low"]
    columns = ["true_fdr", "fdr", "true", "naive", "corrected", "naive_covers", "corrected_covers", "width"]
    means = table.groupby(["data", "model", "term"], sort=False)[columns].mean()
    means["bias_removed"] = 1 - ((means["corrected"] - means["true"]) / (means["naive"] - means["true"])).abs()
    print(means.astype(float).round(3).to_string())
    print(f"Undefined fits: {table['corrected'].isna().mean():.1%}")
