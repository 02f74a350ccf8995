"""Check a study or an estimate against a baseline, limits or both."""

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import NormalDist

from fdrbench.core.errors import InputError
from fdrbench.core.glossary import documented
from fdrbench.core.validation import validated
from fdrbench.core.wording import percent
from fdrbench.harness.configuration import Configuration, ConfigurationLike, configured, read_configuration
from fdrbench.results.folder import PathLike
from fdrbench.results.result import Result, as_result
from fdrbench.studies.baselines import Figures, read_baseline, row_at, write_baseline
from fdrbench.studies.check_result import CheckResult, Finding
from fdrbench.studies.criteria import Criterion, baseline_rules, limit_rules
from fdrbench.studies.execution import executor
from fdrbench.studies.plan import plan
from fdrbench.studies.study import Limits, LinkerChoice, Study, StudyLike, read_study

#: The chance that some rule fails when nothing has changed. It is shared out among the rules.
FALSE_ALARMS = 0.03


@documented
def check(
    subject: Result | StudyLike,
    baseline: PathLike | None = None,
    *,
    update: bool = False,
    config: ConfigurationLike | None = None,
    max_fdr: float | None = None,
    max_bias: float | None = None,
    min_links: int | None = None,
    tolerance: float | None = None,
    workers: int = 1,
    scheduler: str | None = None,
) -> CheckResult:
    """Hold the FDR, its bias and the number of links to limits, or to a baseline within sampling noise.

    Limits given here override a study's.

    Parameters
    ----------
    update : bool, default False
        Write the baseline anew, unless a run failed, linked nothing or broke a limit.

    Returns
    -------
    CheckResult
        It is true when the check passed.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> result = fdrbench.estimate(files.a, files.b, files.fields)
    >>> fdrbench.check(result, max_fdr=0.2, min_links=50).passed
    True
    """
    source = _read(subject) if config is None else _tuned(_read(subject), read_configuration(config))
    given = {"max_fdr": max_fdr, "max_bias": max_bias, "min_links": min_links, "tolerance": tolerance}
    in_study = dict(source.check) if isinstance(source, Study) else {}
    limits = validated(Limits, in_study | {name: value for name, value in given.items() if value is not None}, "check")
    if baseline is None and update:
        raise InputError("Say which baseline to update, as in --baseline baseline.json.")
    if baseline is None and (limits.max_fdr, limits.max_bias, limits.min_links) == (None, None, None):
        raise InputError("There is nothing to check against; give a baseline, or a limit such as --max-fdr 0.05.")
    stored = None
    # Reading it before an update keeps a file that is no baseline from being overwritten.
    if baseline is not None and (not update or Path(baseline).exists()):
        stored = read_baseline(Path(baseline))
    results: dict[str, Result | str] = (
        _run(source, workers, scheduler) if isinstance(source, Study) else {"estimate": source}
    )
    findings, measures = _judge(results, limits, None if update else stored)
    if baseline is not None and update and CheckResult(findings):
        write_baseline(Path(baseline), measures)
        return CheckResult(findings, updated=True)
    return CheckResult(findings)


def _read(subject: Result | StudyLike) -> Result | Study:
    if isinstance(subject, Result) or (isinstance(subject, str | os.PathLike) and Path(subject).is_dir()):
        return as_result(subject)
    return read_study(subject)


def _tuned(study: Result | Study, config: Configuration) -> Study:
    """The study's data, with the configuration in place of its linkers, threshold and seed."""
    if not isinstance(study, Study):
        raise InputError("A configuration needs a study's data; check a study, or run `estimate --config` first.")
    data = [each.model_copy(update={"fields": configured(config, each.fields, {})[0]}) for each in study.data]
    choice = config.model_dump(include={"one_to_one", "assignment", "threshold"})
    linker = LinkerChoice(name=config.linker, options=config.linker_options, **choice)
    return study.model_copy(update={"data": data, "linkers": [linker], "seed": config.seed})


def _run(study: Study, workers: int, scheduler: str | None) -> dict[str, Result | str]:
    # A guard exists to notice what nobody knew had changed, so it trusts no stored run.
    with executor(study.model_copy(update={"store": False}), workers, scheduler, None) as execute:
        return {outcome.run.name: outcome.result or str(outcome.error) for outcome in execute(plan(study))}


def _judge(
    results: dict[str, Result | str], limits: Limits, baseline: dict[str, Figures] | None
) -> tuple[tuple[Finding, ...], dict[str, Figures]]:
    findings: dict[str, list[Finding]] = {}
    measures: dict[str, Figures] = {}
    rules: list[tuple[str, Criterion]] = []
    for name in [*results, *(name for name in baseline or () if name not in results)]:
        then = baseline.get(name) if baseline else None
        now = _measure(results.get(name, "It is in the baseline but was not run; update the baseline."), then)
        if isinstance(now, str):
            findings[name] = [Finding(name, "run", False, now)]
            continue
        measures[name] = now
        findings[name] = [_estimate(name, results[name], now)]
        findings[name] += [Finding(name, figure, False, gap) for figure, gap in _gaps(now, then, limits, baseline)]
        rules += [(name, rule) for rule in (*limit_rules(now, limits), *(baseline_rules(now, then) if then else ()))]
    deviations = NormalDist().inv_cdf(1 - FALSE_ALARMS / max(1, sum(rule.noise > 0 for _, rule in rules)))
    for name, rule in rules:
        tolerance = limits.tolerance if rule.against == "baseline" else 0
        findings[name].append(Finding(name, f"{rule.figure} ({rule.against})", *rule.judge(deviations, tolerance)))
    return tuple(finding for group in findings.values() for finding in group), measures


def _estimate(name: str, result: Result | str, now: Figures) -> Finding:
    """The run's estimate, with its interval and its verdict."""
    assert isinstance(result, Result)
    row = row_at(result, now.threshold)
    assert row is not None
    verdict, (fdr, low, high) = result.diagnose(row), map(percent, row[["fdr", "fdr_low", "fdr_high"]])
    words = f"{now.links:,} links{_where(now.threshold)}, with an FDR of {fdr} ({low} to {high})."
    return Finding(
        name, "run", True, " ".join([words, f"Verdict: {verdict.level}.", *verdict.reasons]), verdict.level != "sound"
    )


def _measure(result: Result | str, then: Figures | None) -> Figures | str:
    """A run's figures, or why it has none. Unless it set a threshold, it is measured where its baseline was."""
    if isinstance(result, str):
        return result
    headline = result.headline["threshold"]
    if result.summary["settings"]["thresholds"]:
        threshold = headline
    elif then is not None:
        threshold = then.threshold
    else:
        threshold = 0.5 if result.scale == "probability" and headline >= 0.5 else None
    return Figures.of(result, threshold) or f"It linked nothing{_where(threshold)}."


def _gaps(
    now: Figures, then: Figures | None, limits: Limits, baseline: dict[str, Figures] | None
) -> Iterator[tuple[str, str]]:
    """What should have been checked and cannot be."""
    if baseline is not None and then is None:
        yield "baseline", "The run is not in the baseline; update the baseline."
    if now.true_fdr is None and (limits.max_bias is not None or (then and then.true_fdr is not None)):
        yield "labels", "Bias cannot be checked without labels; name the truth."


def _where(threshold: float | None) -> str:
    return "" if threshold is None else f" at threshold {threshold:.6g}"
