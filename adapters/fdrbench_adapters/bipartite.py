"""The built-in linker that knows each record has at most one partner."""

import pandas as pd

from fdrbench.core.links import Links
from fdrbench.estimator.reference import Reference
from fdrbench.matching.beliefs import fit_beliefs, propagate
from fdrbench.matching.comparer import Agreements, Comparer
from fdrbench.matching.model import fit_model
from fdrbench_adapters.fs import FellegiSunter, Fit

_SWEEPS = 10


class Bipartite(FellegiSunter):
    """Posterior probabilities under the one-to-one constraint, allowing for dependence between fields."""

    def _fit(self, comparer: Comparer, large: pd.DataFrame, found: Agreements) -> Fit:
        if not self.options.term_frequencies:
            model, _, beliefs = fit_beliefs(found, fit_model(found), None)
            return model, found, beliefs.probability
        reference = Reference(comparer, large, found, Links.none())
        evidence = reference.evidence(Links.none())
        pairs = evidence.pairs
        rows, counts = (pairs.small_row, pairs.large_row), (pairs.small.counts, pairs.large.counts)
        odds = evidence.ratios * reference.pairing.odds(pairs)
        return reference.model, pairs, propagate(rows, counts, odds, _SWEEPS).probability
