"""R's synthpop and arf. They are given each value's rank, so names, dtypes and missing values stay in Python."""

from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import pydantic

from fdrbench.core.arrays import first_rows, value_ranks
from fdrbench.plugins.contracts import Sample, Synthesiser, from_donors
from fdrbench.plugins.r import ROptions, RPlugin, numbers_from_r

_SCRIPT = Path(__file__).with_name("r.R")


class _RSynthesiser[ROptionsT: ROptions](RPlugin[ROptionsT], Synthesiser[ROptionsT]):
    #: The R script has the functions fit_<tool> and sample_<tool>.
    tool: ClassVar[str]

    def fit(self, records: pd.DataFrame) -> None:
        self._records, self._ranks = records, value_ranks(records)
        ranks = pd.DataFrame(self._ranks).add_prefix("field_")
        self._model: Any = self.call_r(_SCRIPT, f"fit_{self.tool}", ranks, dict(self.options))

    def sample(self, size: int, rng: np.random.Generator) -> Sample:
        drawn = numbers_from_r(self.call_r(_SCRIPT, f"sample_{self.tool}", self._model, size, int(rng.integers(2**31))))
        rows = [
            first_rows(ranks, ranks.max() + 1)[drawn[f"field_{k}"].astype(np.int64)]
            for k, ranks in enumerate(self._ranks.T)
        ]
        # These rows only hold the right values. R does not say which rows the values came from.
        return Sample(from_donors(self._records, np.column_stack(rows)).records)


class SynthpopOptions(ROptions):
    leaf_size: pydantic.PositiveInt = 5


class Synthpop(_RSynthesiser[SynthpopOptions]):
    """R's synthpop: one tree per field, on the fields before it."""

    options_model = SynthpopOptions
    r_packages: ClassVar = {"synthpop": "1.8"}
    tool = "synthpop"


class RArfOptions(ROptions):
    trees: pydantic.PositiveInt = 10
    leaf_size: pydantic.PositiveInt = 2


class RArf(_RSynthesiser[RArfOptions]):
    """R's arf: an adversarial random forest."""

    options_model = RArfOptions
    # An older ranger ignores the leaf size, with only a warning.
    r_packages: ClassVar = {"arf": "0.2.4", "ranger": "0.16.1"}
    tool = "arf"
