"""Assertions for users' own test suites. Each takes a result, a saved one's folder, or a study."""

import os

from fdrbench.guard.check import check
from fdrbench.guard.findings import CheckResult
from fdrbench.results.folder import PathLike
from fdrbench.results.result import Result
from fdrbench.studies.study import StudyLike

UPDATE_VARIABLE = "FDRBENCH_UPDATE_BASELINES"


def assert_within_limits(
    subject: Result | StudyLike,
    max_fdr: float | None = None,
    max_bias: float | None = None,
    min_links: int | None = None,
) -> None:
    """Fail if the FDR is above its limit, the size of the bias clearly is, or there are too few links."""
    __tracebackhide__ = True
    _assert(check(subject, max_fdr=max_fdr, max_bias=max_bias, min_links=min_links))


def assert_matches_baseline(subject: Result | StudyLike, baseline: PathLike, tolerance: float | None = None) -> None:
    """Fail if the linkage is clearly worse than its baseline. Set FDRBENCH_UPDATE_BASELINES=1 to write that."""
    __tracebackhide__ = True
    _assert(check(subject, baseline, update=os.environ.get(UPDATE_VARIABLE) == "1", tolerance=tolerance))


def _assert(result: CheckResult) -> None:
    __tracebackhide__ = True
    if not result.passed:
        raise AssertionError(f"The linkage failed its check.\n{result}")
