"""BRL, the beta record linkage of Sadinle (2017)."""

from typing import ClassVar

import pandas as pd
import pydantic

from fdrbench.core.errors import InputError
from fdrbench.core.limits import pair_limit, refuse_pairs
from fdrbench.plugins.r import ROptions
from fdrbench_adapters.r import RPackageLinker

_BYTES_PER_PAIR_AND_FIELD = 70


class BrlOptions(ROptions):
    iterations: pydantic.PositiveInt = 1000
    burn_in: pydantic.NonNegativeInt = 100
    min_probability: float = pydantic.Field(0.1, gt=0, le=1)
    max_pairs: pydantic.PositiveInt | None = None


class Brl(RPackageLinker[BrlOptions]):
    """R's BRL: Bayesian one-to-one linkage, by Gibbs sampling on all pairs."""

    options_model = BrlOptions
    r_packages: ClassVar = {"BRL": "0.1"}
    compares: ClassVar = {"name": "edit distance, cut at 0, 0.25 and 0.5", "number": "equal, within 1, or neither"}

    def check_options(self) -> None:
        if self.options.burn_in >= self.options.iterations:
            raise InputError("BRL needs more iterations than burn_in; raise the one or lower the other.")

    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        limit = pair_limit(_BYTES_PER_PAIR_AND_FIELD * len(self.fields), self.options.max_pairs)
        refuse_pairs("BRL", len(a) * len(b), limit, "link one region at a time")
        return super().__call__(a, b)
