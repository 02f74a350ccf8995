"""Assertions for users' own test suites. Each takes a result, a saved one's folder, or a study."""

import os

from fdrbench.core.glossary import documented
from fdrbench.results.folder import PathLike
from fdrbench.results.result import Result
from fdrbench.studies.check_result import CheckResult
from fdrbench.studies.checking import check
from fdrbench.studies.study import StudyLike

__all__ = ["UPDATE_VARIABLE", "assert_matches_baseline", "assert_within_limits"]

UPDATE_VARIABLE = "FDRBENCH_UPDATE_BASELINES"


@documented
def assert_within_limits(
    subject: Result | StudyLike,
    max_fdr: float | None = None,
    max_bias: float | None = None,
    min_links: int | None = None,
) -> None:
    """Fail if the FDR is above its limit, the size of the bias clearly is, or there are too few links.

    Raises
    ------
    AssertionError
        With every finding of the check.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> assert_within_limits(fdrbench.estimate(files.a, files.b, files.fields), max_fdr=0.2)
    """
    __tracebackhide__ = True
    _assert(check(subject, max_fdr=max_fdr, max_bias=max_bias, min_links=min_links))


@documented
def assert_matches_baseline(subject: Result | StudyLike, baseline: PathLike, tolerance: float | None = None) -> None:
    """Fail if the linkage is clearly worse than its baseline. Set FDRBENCH_UPDATE_BASELINES=1 to write that.

    Raises
    ------
    AssertionError
        With every finding of the check.

    Examples
    --------
    >>> import fdrbench, tempfile
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> result = fdrbench.estimate(files.a, files.b, files.fields)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = fdrbench.check(result, f"{folder}/baseline.json", update=True)
    ...     assert_matches_baseline(result, f"{folder}/baseline.json")
    """
    __tracebackhide__ = True
    _assert(check(subject, baseline, update=os.environ.get(UPDATE_VARIABLE) == "1", tolerance=tolerance))


def _assert(result: CheckResult) -> None:
    __tracebackhide__ = True
    if not result.passed:
        raise AssertionError(f"The linkage failed its check.\n{result}")
