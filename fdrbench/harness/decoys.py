"""Seeded decoys, and the shuffled files that hide them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Ints
from fdrbench.core.files import Files
from fdrbench.core.seeds import derive_seed, generator
from fdrbench.harness.settings import Settings
from fdrbench.plugins.failures import blame
from fdrbench.plugins.isolation import isolated_synthesiser
from fdrbench.plugins.outputs import checked_sample
from fdrbench.plugins.registry import make_synthesiser, name_of


@dataclass(frozen=True)
class Draw:
    """One repeat's decoys. Row r of its augmented file is `order[r]` of the real records and then these."""

    records: pd.DataFrame
    donors: Ints | None
    order: Ints

    def augment(self, large: pd.DataFrame) -> pd.DataFrame:
        """The large file with the decoys shuffled in."""
        columns = {name: np.append(large[name].to_numpy(), self.records[name].to_numpy()) for name in large}
        return pd.DataFrame(
            {name: pd.Series(values[self.order], dtype=values.dtype) for name, values in columns.items()}
        )


class DecoySource:
    """Fits a synthesiser to the large file on first use. A draw depends only on the seed and its number."""

    def __init__(self, files: Files, settings: Settings) -> None:
        self.name = name_of(settings.synthesiser)
        seed = derive_seed(settings.seed, "synthesiser")
        synthesiser = make_synthesiser(settings.synthesiser, files.fields, settings.synthesiser_options, seed)
        self.synthesiser = isolated_synthesiser(synthesiser, self.name, settings.time_limit)
        self.size = settings.decoys_for(len(files.large))
        self._large, self._seed, self._fitted = files.large, settings.seed, False

    def draw(self, repeat: int) -> Draw:
        with blame("synthesiser", self.name, self._large):
            if not self._fitted:
                self.synthesiser.fit(self._large.copy())
                self._fitted = True
            sample = self.synthesiser.sample(self.size, generator(self._seed, "decoys", repeat))
        sample = checked_sample(sample, self._large, self.size, self.name)
        order = generator(self._seed, "shuffle", repeat).permutation(len(self._large) + self.size)
        return Draw(sample.records, sample.donors, order)
