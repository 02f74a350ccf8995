"""The FDR within groups of records, from where the links to decoys fell."""

import numpy as np
import pandas as pd

from fdrbench.analysis.equations import Z
from fdrbench.arrays import Ints, ratio
from fdrbench.results.result import Result
from fdrbench.stats.noise import false_link_variances


def fdr_by_group(result: Result, row: pd.Series, groups: pd.Series, linked: Ints) -> pd.DataFrame:
    """`groups` has a value for each record of the file without decoys, and `linked` is that file's row of each link.

    A group's interval holds its own sampling noise, and the same relative error of the estimator as the whole has.
    """
    settings = result.summary["settings"]
    codes, values = pd.factorize(groups, sort=True, use_na_sentinel=False)
    decoys = result.decoy_links[result.decoy_links["score"] >= row["threshold"]]

    def variance(part: pd.DataFrame) -> float:
        return sum(false_link_variances(part, settings["repeats"], settings["decoy_ratio"]))

    whole = ((row["fdr_high"] - row["fdr_low"]) * row["links"] / (2 * Z)) ** 2
    own_error = max(whole - variance(decoys), 0) / (row["fdr"] * row["links"] + 1) ** 2
    parts = [decoys[codes[decoys["row"]] == code] for code in range(len(values))]
    false = np.array([max(part["false_links"].sum(), 0) for part in parts]) / settings["repeats"]
    deviation = np.sqrt(np.array(list(map(variance, parts))) + own_error * false**2)
    # Counts are skewed, and nearly symmetric as square roots.
    root = np.sqrt(false + 1)
    low, high = (np.maximum(root + side * Z * deviation / (2 * root), 1) ** 2 - 1 for side in (-1, 1))
    links = np.bincount(codes[linked], minlength=len(values))
    counts = {"group": values, "records": np.bincount(codes), "links": links}
    shares = {"fdr": false, "fdr_low": low, "fdr_high": high}
    return pd.DataFrame(counts | {name: np.minimum(ratio(count, links), 1) for name, count in shares.items()})
