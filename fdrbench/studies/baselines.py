"""The figures that a guard watches, with their sampling noise, and the baseline file that keeps them."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Final, Literal, Self

import pandas as pd
import pydantic

from fdrbench.core.errors import InputError
from fdrbench.results.folder import save_file
from fdrbench.results.result import Result

_FORMAT: Final = "fdrbench baseline 1"


class Figures(pydantic.BaseModel, frozen=True, allow_inf_nan=False):
    """One run's figures. Each `_noise` is a standard deviation."""

    #: None stands for all the links, whatever their score.
    threshold: float | None
    links: int = pydantic.Field(ge=1)
    #: How far the count moves when decoys disturb the linker, as a stand-in for the linker's own randomness.
    links_noise: float
    fdr: float
    #: Over seeds.
    decoy_noise: float
    #: Over files like these.
    file_noise: float
    true_fdr: float | None
    true_noise: float
    #: Hashes of the two files.
    inputs: tuple[str, str]

    @classmethod
    def of(cls, result: Result, threshold: float | None) -> Self | None:
        """The figures for the links at or above a threshold, or None if there are none."""
        if (row := row_at(result, threshold)) is None:
            return None
        parts = result.noise(row)
        # Another seed draws other decoys, and breaks ties otherwise, which can swap any link that decoys disturb.
        disturbed = row["disturbance"] * row["links"]
        over_decoys = (row["decoy_error"] * row["links"]) ** 2 + disturbed + 1
        # Other files hold other look-alikes, and give another fit. Both of the interval's parts overstate the latter.
        of_fit = min(parts["false_variance"].sum(), parts["false_error"].sum() ** 2)
        over_files = (parts["false_probability"] ** 2).sum() + of_fit + 1
        counts = result.repeats.groupby("threshold")["real_links"].std().fillna(0)
        labelled = pd.notna(row.get("true_fdr"))
        return cls(
            threshold=threshold,
            links=row["links"],
            links_noise=max(counts.iloc[abs(counts.index - row["threshold"]).argmin()], math.sqrt(disturbed)),
            fdr=row["fdr"],
            decoy_noise=math.sqrt(over_decoys) / row["links"],
            file_noise=math.sqrt(over_files) / row["links"],
            true_fdr=row["true_fdr"] if labelled else None,
            true_noise=_binomial_noise(row["true_fdr"], row["labelled_links"]) if labelled else 0,
            inputs=(result.summary["inputs"]["a"]["sha256"], result.summary["inputs"]["b"]["sha256"]),
        )


def row_at(result: Result, threshold: float | None) -> pd.Series | None:
    """The result's row for the links at or above a threshold, if there are any."""
    rows = pd.concat([result.curve, result.scan]).sort_values("threshold")
    rows = rows[(rows["threshold"] >= (-math.inf if threshold is None else threshold)) & (rows["links"] > 0)]
    return None if rows.empty or math.isnan(rows["fdr"].iloc[0]) else rows.iloc[0]


class _Baseline(pydantic.BaseModel):
    format: Literal["fdrbench baseline 1"]
    runs: dict[str, Figures]


def read_baseline(path: Path) -> dict[str, Figures]:
    """Each run's stored figures, by its name."""
    try:
        return _Baseline.model_validate_json(path.read_text(encoding="utf-8-sig")).runs
    except OSError:
        raise InputError(
            f"There is no baseline at {path}; write one with --update (in tests, FDRBENCH_UPDATE_BASELINES=1)."
        ) from None
    except ValueError:
        raise InputError(f"{path} is not a baseline that this fdrbench can read; remove it, or name another.") from None


def write_baseline(path: Path, runs: Mapping[str, Figures]) -> None:
    save_file(path, _Baseline(format=_FORMAT, runs=dict(runs)).model_dump_json(indent=2) + "\n", _FORMAT)


def _binomial_noise(share: float, size: int) -> float:
    return math.sqrt(share * (1 - share) * size + 1) / size
