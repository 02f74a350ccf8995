"""The built-in linker that knows each record has at most one partner."""

from fdrbench.core.arrays import Floats
from fdrbench.matching.beliefs import fit_beliefs
from fdrbench.matching.comparer import Agreements
from fdrbench.matching.model import Model, fit_model
from fdrbench_adapters.fs import FellegiSunter


class Bipartite(FellegiSunter):
    """Posterior probabilities under the one-to-one constraint, on the comparisons of fs."""

    def _fit(self, comparison: Agreements, frequencies: Floats | None) -> tuple[Model, Floats]:
        model, _, beliefs = fit_beliefs(comparison, fit_model(comparison), frequencies)
        return model, beliefs.probability
