"""Find the linker options and threshold that give the most true links within an FDR target, without labels."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.glossary import documented
from fdrbench.core.seeds import derive_seed
from fdrbench.core.wording import percent
from fdrbench.estimator.estimate import check_target
from fdrbench.harness.configuration import FILE_NAME, Configuration, portable
from fdrbench.report import sentences, tables
from fdrbench.report.charts import Chart
from fdrbench.report.runs import IDENTITY, true_links, varying
from fdrbench.report.study_charts import tuning_charts
from fdrbench.results.output import Contents
from fdrbench.studies import tidy
from fdrbench.studies.execution import executor
from fdrbench.studies.plan import Outcome, Run, plan
from fdrbench.studies.study import StudyLike, read_study
from fdrbench.studies.study_result import StudyResult, summarise

#: A confirmed candidate wins unless another promises this many times its true links. Chasing smaller gains
#: would turn the confirmation into a second search.
_WORTH_CONFIRMING = 1.05


@dataclass(frozen=True, repr=False, eq=False)
class Tuning(StudyResult):
    """A search, whose `runs` are each candidate at its best threshold, and the winner's confirmation.

    Attributes
    ----------
    runs : DataFrame
        Each candidate at its best threshold.
    summary : dict
        Settings, versions, input hashes and failures. It holds no record.
    curves : DataFrame
        One row per run and threshold, on a fine grid.
    confirmations : DataFrame
        The leading candidates on fresh decoys, best first.

    Examples
    --------
    >>> import fdrbench
    >>> study = {"data": {"simulate": {"preset": "nltcs", "size_a": 300, "size_b": 400}}, "store": False}
    >>> bool(fdrbench.tune(study, max_fdr=0.2).winner["fdr_high"] <= 0.2)
    True
    """

    kind = "tuning"

    confirmations: pd.DataFrame

    @property
    def max_fdr(self) -> float:
        return self.summary["max_fdr"]

    @property
    def winner(self) -> pd.Series | None:
        """The choice as the fresh decoys measured it, or None if nothing could be shown to meet the target."""
        return self.confirmations.iloc[0] if self.summary["configuration"] else None

    @property
    def configuration(self) -> Configuration:
        """The choice, for the `config` argument of `estimate` and `link`."""
        if self.winner is None:
            raise InputError(repr(self))
        return Configuration(**self.summary["configuration"])

    def table(self) -> tables.Table:
        """The search, best candidate first."""
        return tables.estimates_table(self.runs)

    def confirmations_table(self) -> tables.Table:
        return tables.estimates_table(self.confirmations)

    def charts(self) -> dict[str, Chart]:
        return tuning_charts(self.runs, self.curves, self.winner, self.max_fdr)

    def __repr__(self) -> str:
        if (winner := self.winner) is not None:
            answer = sentences.answer(winner, self.summary["scale"])
            verdict = f"Verdict: {winner['verdict']}. {winner['doubts']}".strip()
            return f"The choice is {winner['linker']}, confirmed on fresh decoys. {answer} {verdict}"
        if len(self.confirmations):
            return f"Fresh decoys confirmed no candidate at {percent(self.max_fdr)}; raise the target."
        if (self.runs["verdict"] == "failed").all():
            return "Every candidate failed."
        return sentences.unreachable(self.curves, self.max_fdr)

    def _contents(self) -> Contents:
        summary, files = super()._contents()
        if self.winner is not None:
            files[FILE_NAME] = json.dumps(self.summary["configuration"], indent=2) + "\n"
        return summary, files


@dataclass(frozen=True)
class _Candidate:
    outcome: Outcome
    #: The row of its scan that it stands on, if any meets the target.
    row: pd.Series | None = None
    sound: bool = False

    @classmethod
    def within(cls, outcome: Outcome, max_fdr: float, lowest: float = -float("inf")) -> _Candidate:
        """The most links that meet the target with a sound estimate or, failing that, with a doubtful one."""
        if (result := outcome.result) is None:
            return cls(outcome)
        meeting = result.scan[(result.scan["threshold"] >= lowest) & (result.scan["fdr_high"] <= max_fdr)]
        for _, row in meeting.iterrows():
            # A wide interval leaves the estimate vague, but its upper bound good.
            if all(check.passed or check.name in ("agreement", "width") for check in result.diagnose(row).checks):
                return cls(outcome, row, sound=True)
        return cls(outcome, meeting.iloc[0] if len(meeting) else None)

    def merit(self, allowance: float = 1) -> tuple[bool, float]:
        """Sound estimates rank first, or the search would favour the linkers whose false links the decoys miss."""
        return self.sound, -1 if self.row is None else allowance * true_links(self.row)


@documented
def tune(
    study: StudyLike,
    max_fdr: float,
    workers: int = 1,
    scheduler: str | None = None,
    progress: bool | None = None,
    *,
    resume: bool = False,
) -> Tuning:
    """Search a study's linkers, their grids and all thresholds. Labels, if given, only score the choice.

    The search has decoys of its own. The leader is then run on fresh ones, which may raise its threshold and
    never lower it, and those are the figures reported.

    Returns
    -------
    Tuning
        Its `configuration` is for the `config` argument of `estimate`, `link` and `check`.

    Examples
    --------
    >>> import fdrbench
    >>> study = {"data": {"simulate": {"preset": "nltcs", "size_a": 300, "size_b": 400}}, "store": False}
    >>> fdrbench.tune(study, max_fdr=0.2).configuration.linker
    'fs'
    """
    check_target(max_fdr)
    study = read_study(study)
    runs = plan(study)
    if several := [name for name in varying(pd.DataFrame([run.identity for run in runs])) if name != "linker"]:
        raise InputError(f"Tuning varies only the linkers, but this study also varies {', '.join(several)}; keep one.")
    confirmed: list[_Candidate] = []
    with executor(study, workers, scheduler, progress, resume) as execute:
        outcomes = execute([_seeded(run, derive_seed(study.seed, "search")) for run in runs])
        searched = _ranked([_Candidate.within(outcome, max_fdr) for outcome in outcomes])
        for leader in searched:
            if leader.row is None or any(other.merit(_WORTH_CONFIRMING) >= leader.merit() for other in confirmed):
                break
            outcomes += execute([_seeded(leader.outcome.run, study.seed)])
            confirmed = _ranked([*confirmed, _Candidate.within(outcomes[-1], max_fdr, leader.row["threshold"])])
    summary = summarise(study, outcomes) | {"max_fdr": max_fdr} | _choice(confirmed)
    curves = tidy.stacked([candidate.outcome for candidate in searched], lambda result: result.scan)
    return Tuning(summary, _table(searched), curves, _table(confirmed))


def _seeded(run: Run, seed: int) -> Run:
    return replace(run, settings=run.settings.model_copy(update={"seed": seed}))


def _ranked(candidates: list[_Candidate]) -> list[_Candidate]:
    return sorted(candidates, key=_Candidate.merit, reverse=True)


def _table(candidates: Sequence[_Candidate]) -> pd.DataFrame:
    records = [tidy.describe_run(candidate.outcome, candidate.row) for candidate in candidates]
    return pd.DataFrame(records) if records else pd.DataFrame(columns=IDENTITY)


def _choice(confirmed: Sequence[_Candidate]) -> dict[str, Any]:
    for best in confirmed:
        if best.row is not None and (result := best.outcome.result):
            run = best.outcome.run
            configuration = {
                "fields": list(map(str, run.case.fields)),
                "linker": run.settings.linker,
                "linker_options": run.settings.linker_options,
                "one_to_one": result.summary["settings"]["one_to_one"],
                "assignment": run.settings.assignment,
                "seed": run.settings.seed,
                "threshold": float(best.row["threshold"]),
            }
            return {"configuration": portable(configuration), "scale": result.scale}
    return {"configuration": None}
