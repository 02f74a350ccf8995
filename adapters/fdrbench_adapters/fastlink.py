"""fastLink (Enamorado, Fifield and Imai, 2019)."""

from typing import ClassVar, Literal

import pandas as pd
import pydantic

from fdrbench.core.limits import pair_limit, refuse_pairs
from fdrbench.plugins.r import ROptions
from fdrbench_adapters.r import RPackageLinker

_BYTES_PER_PAIR = 50


class FastLinkOptions(ROptions):
    #: fastLink's own 0.85 admits nothing on weak fields, and its time soars as this nears 0.
    min_probability: float = pydantic.Field(0.2, gt=0, le=1)
    #: fastLink's own step, which leaves each record of A one link, but may use a record of B many times.
    dedupe: bool = True
    string_method: Literal["jw", "jaro", "lv", "dl"] = "jw"
    cut_a: float = pydantic.Field(0.94, gt=0, le=1)
    cut_p: float = pydantic.Field(0.88, gt=0, le=1)
    tolerance: pydantic.PositiveFloat = 1e-6
    max_pairs: pydantic.PositiveInt | None = None


class FastLink(RPackageLinker[FastLinkOptions]):
    """R's fastLink: Fellegi-Sunter with EM, on all pairs."""

    options_model = FastLinkOptions
    r_packages: ClassVar = {"fastLink": "0.6.1"}
    compares: ClassVar = {"name": "full or partial agreement, by string_method", "number": "within 1"}

    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        limit = pair_limit(_BYTES_PER_PAIR, self.options.max_pairs)
        refuse_pairs("fastLink", len(a) * len(b), limit, "link one region at a time")
        return super().__call__(a, b)
