"""Audits of a result's headline, with the labels standing in for the reviewer, beside plainer samples."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fdrbench.estimator.intervals import Z

REVIEWS, MANY_REVIEWS, DRAWS, STRATA = 300, 1500, 20, 5


def audited(result, truth):
    """Each design's coverage and mean width, over several draws."""
    rng, links, audit = np.random.default_rng(0), result.links, result.audit
    false = 1.0 - truth.holds(links["a_row"].to_numpy(), links["b_row"].to_numpy())
    kept = false[: audit.headline]
    designs = {
        "audit": lambda: _ours(audit, false, rng),
        "stratified": lambda: _stratified(np.array_split(kept, STRATA), REVIEWS // STRATA, rng),
        "random": lambda: _stratified([kept], REVIEWS, rng),
        "many random": lambda: _stratified([kept], MANY_REVIEWS, rng),
    }
    row = {"links": len(kept), "true_fdr": kept.mean()}
    for name, interval in designs.items():
        low, high = np.array([interval() for _ in range(DRAWS)]).T
        row[f"{name} covered"] = np.mean((low - 1e-9 <= kept.mean()) & (kept.mean() <= high + 1e-9))
        row[f"{name} width"] = np.mean(high - low)
    return row


def _ours(audit, false, rng):
    reviewed = np.zeros(len(false), bool)
    reviewed[audit.sample(REVIEWS, rng)] = True
    done = replace(audit, reviewed=reviewed, false=np.where(reviewed, false, np.nan))
    _, low, high = done.counts(lambda values: values[: audit.headline].sum(keepdims=True))
    return low[0] / audit.headline, high[0] / audit.headline


def _stratified(strata, reviews, rng):
    """Equal samples from equal bands of scores, and Wilson's interval at the design's effective size."""
    samples = [rng.choice(stratum, min(reviews, len(stratum)), replace=False) for stratum in strata]
    drawn, links = sum(map(len, samples)), sum(map(len, strata))
    share = np.mean(np.concatenate(samples))
    if drawn == links:
        return share, share
    within = np.mean([sample.var() for sample in samples])
    size = drawn / (1 - drawn / links) * (share * (1 - share) / within if within else 1)
    middle, reach = share + Z**2 / 2 / size, Z * np.sqrt(share * (1 - share) / size + Z**2 / 4 / size**2)
    return (middle - reach) / (1 + Z**2 / size), (middle + reach) / (1 + Z**2 / size)


def summary(audits):
    """Widths are compared where there are more links than the larger sample."""
    designs = ["audit", "stratified", "random"]
    covered = 100 * audits.groupby("family")[[f"{name} covered" for name in designs]].mean()
    large = audits[audits["links"] > MANY_REVIEWS]
    low, widths = large[large["true_fdr"] < 0.1], {}
    for name in designs:
        widths[name] = {
            f"median, of {MANY_REVIEWS} random, FDR under 10%": (
                low[f"{name} width"] / low["many random width"]
            ).median(),
            f"most, of {REVIEWS} random": (large[f"{name} width"] / large["random width"]).max(),
        }
    counts = f"{len(audits)} audits, {len(large)} of many links, {len(low)} of those under 10%"
    return f"{counts}\n{covered.round(1)}\n{pd.DataFrame(widths).round(2)}"
