"""What a run is held to. A rule fails when a figure is worse than its reference by more than chance explains."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import hypot, sqrt

from fdrbench.core.wording import count, percent
from fdrbench.studies.baselines import Figures
from fdrbench.studies.study import Limits


@dataclass(frozen=True)
class Criterion:
    """A figure, and the reference that it must not rise above (or fall below, if `sign` is -1)."""

    figure: str
    value: float
    against: str
    reference: float
    #: The standard deviation of their difference, when nothing has changed.
    noise: float
    show: Callable[[float], str] = percent
    sign: int = 1

    def judge(self, deviations: float, tolerance: float) -> tuple[bool, str]:
        """Whether it holds within so many standard deviations and a share of the reference, and that in words."""
        bound = self.reference + self.sign * (deviations * self.noise + tolerance * self.reference)
        allowed = f"{'up to' if self.sign > 0 else 'down to'} {self.show(max(bound, 0))}"
        words = f"{self.show(self.value)} against {self.show(self.reference)}; {allowed} passes."
        return self.sign * self.value <= self.sign * bound, words


def limit_rules(now: Figures, limits: Limits) -> Iterator[Criterion]:
    if limits.max_fdr is not None:
        yield Criterion("estimated FDR", now.fdr, "limit", limits.max_fdr, 0)
        if now.true_fdr is not None:
            yield Criterion("true FDR", now.true_fdr, "limit", limits.max_fdr, 0)
    if limits.max_bias is not None and now.true_fdr is not None:
        yield Criterion("size of bias", abs(now.fdr - now.true_fdr), "limit", limits.max_bias, _bias_noise(now))
    if limits.min_links is not None:
        yield Criterion("links", now.links, "limit", limits.min_links, 0, count, -1)


def baseline_rules(now: Figures, then: Figures) -> Iterator[Criterion]:
    """Other files bring noise of their own, so the same files are held more tightly."""
    fdr_noise, links_noise = hypot(now.decoy_noise, then.decoy_noise), sqrt(2) * then.links_noise
    if now.inputs != then.inputs:
        fdr_noise = hypot(fdr_noise, now.file_noise, then.file_noise)
        links_noise = hypot(links_noise, sqrt(now.links + then.links))
    yield Criterion("estimated FDR", now.fdr, "baseline", then.fdr, fdr_noise)
    if now.true_fdr is not None and then.true_fdr is not None:
        yield Criterion("true FDR", now.true_fdr, "baseline", then.true_fdr, hypot(now.true_noise, then.true_noise))
        bias_now, bias_then = (abs(run.fdr - true) for run, true in ((now, now.true_fdr), (then, then.true_fdr)))
        yield Criterion("size of bias", bias_now, "baseline", bias_then, hypot(_bias_noise(now), _bias_noise(then)))
    yield Criterion("links", now.links, "baseline", then.links, links_noise, count, -1)


def _bias_noise(run: Figures) -> float:
    return hypot(run.decoy_noise, run.true_noise)
