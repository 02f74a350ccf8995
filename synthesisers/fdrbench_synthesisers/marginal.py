"""The naive baseline."""

import numpy as np
import pandas as pd

from fdrbench.plugins.contracts import Options, Sample, Synthesiser, from_donors


class Marginal(Synthesiser[Options]):
    """Draws each field on its own, ignoring dependence. A baseline, not a recommendation."""

    def fit(self, records: pd.DataFrame) -> None:
        self._records = records

    def sample(self, size: int, rng: np.random.Generator) -> Sample:
        return from_donors(self._records, rng.integers(len(self._records), size=(size, len(self.fields))))
