"""How many times to link with decoys."""

import math
from collections.abc import Callable

import numpy as np

from fdrbench.estimator.false_links import Estimator
from fdrbench.estimator.intervals import Z
from fdrbench.estimator.verdict import relative_half_width
from fdrbench.harness.settings import MOST_REPEATS, Settings
from fdrbench.harness.trial import Trial
from fdrbench.results.result import Result

# The checks of the decoys need the first number of them. On real files, more than the second changed no figure.
_FEWEST_DECOYS, _MOST_DECOYS, _MOST_BY_DEFAULT = 3000, 9000, 10
# Once the decoys' noise is this small a part of the interval, doubling the repeats narrows it by under 2%.
_NEGLIGIBLE_NOISE = 0.25
# With this many, the real records' own noise is nearly all that is left.
_MOST_DECOYS_PER_RECORD = 16


def repeats_needed(trial: Trial, estimator: Callable[[], Estimator], settings: Settings) -> int:
    """As many as were asked for, or else as the interval needs.

    It is settled before any decoy is drawn. To stop once the decoys look quiet would favour runs with few decoy links.
    """
    if settings.repeats:
        return settings.repeats
    per_repeat = settings.decoys_for(len(trial.files.large))
    if per_repeat >= _MOST_DECOYS:
        return 1
    usual = 0.5 if trial.scale == "probability" and trial.base.score.max(initial=0) >= 0.5 else -math.inf
    decoys = estimator().decoys_needed(min(settings.thresholds or [usual]), _NEGLIGIBLE_NOISE)
    return min(math.ceil(np.clip(decoys, _FEWEST_DECOYS, _MOST_DECOYS) / per_repeat), _MOST_BY_DEFAULT)


def more_repeats_help(result: Result) -> bool:
    """Whether the headline misses the precision that was asked for, through noise that repeats can remove."""
    row, settings = result.headline, result.summary["settings"]
    if not (settings["precision"] and row["links"] and settings["repeats"] < MOST_REPEATS):
        return False
    noisy = 2 * Z * row["decoy_error"] > _NEGLIGIBLE_NOISE * (row["fdr_high"] - row["fdr_low"])
    room = settings["repeats"] * settings["decoy_ratio"] < _MOST_DECOYS_PER_RECORD
    return bool(noisy and room and relative_half_width(row) > settings["precision"])
