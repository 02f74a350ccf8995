"""The main job: two files in, an FDR curve out."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from fdrbench.estimator.fitting import fit_estimator
from fdrbench.fields import FieldsLike
from fdrbench.harness.assess import assess, more_repeats_help
from fdrbench.harness.configuration import ConfigurationLike, configured
from fdrbench.harness.linking import Linking
from fdrbench.harness.settings import MOST_REPEATS, Settings
from fdrbench.harness.trial import Runner
from fdrbench.inputs.files import Files
from fdrbench.inputs.load import load_files
from fdrbench.inputs.read import Source
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.truth import Truth, TruthLike
from fdrbench.matching.assignment import Assignment
from fdrbench.plugins.registry import LinkerLike, SynthesiserLike
from fdrbench.results.result import Result
from fdrbench.validation import validated


def estimate(
    a: Source,
    b: Source,
    fields: FieldsLike | None = None,
    linker: LinkerLike | None = None,
    synthesiser: SynthesiserLike = "cart",
    truth: TruthLike = None,
    one_to_one: bool | None = None,
    thresholds: Iterable[float] | None = None,
    decoy_ratio: float = 0.10,
    repeats: int = 10,
    seed: int | None = None,
    *,
    person: str | None = None,
    assignment: Assignment | None = None,
    config: ConfigurationLike | None = None,
    linker_options: Mapping[str, Any] | None = None,
    synthesiser_options: Mapping[str, Any] | None = None,
    precision: float | None = None,
    decoy_file: str = "larger",
    time_limit: float | None = None,
    workers: int = 1,
    reading: Reading | None = None,
    progress: bool | None = None,
) -> Result:
    """Link two files and estimate the share of false links at each threshold, without labels.

    A model of the two files, calibrated by real decoys, gives each link its chance of being false. Synthetic
    decoys are also added to the larger file and the links to them counted, after Robach, Hof and van de
    Wiel (2025). `truth` only scores the estimate. `docs/reference.md` describes every argument.

    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=1000, size_b=1500)
    >>> result = fdrbench.estimate(files.a, files.b, ["birth_date:date", "sex", "state"])
    >>> bool(result.headline.fdr_low < result.headline.fdr < result.headline.fdr_high)
    True
    """
    arguments = {
        "linker": linker,
        "linker_options": linker_options,
        "synthesiser": synthesiser,
        "synthesiser_options": synthesiser_options,
        "one_to_one": one_to_one,
        "assignment": assignment,
        "thresholds": thresholds,
        "decoy_ratio": decoy_ratio,
        "decoy_file": decoy_file,
        "repeats": repeats,
        "precision": precision,
        "seed": seed,
        "time_limit": time_limit,
        "workers": workers,
    }
    fields, arguments = configured(config, fields, arguments)
    settings = validated(Settings, arguments, "estimate")
    return estimate_files(*load_files(a, b, fields, truth, Reading.of(reading, person)), settings, progress)


def estimate_files(files: Files, truth: Truth | None, settings: Settings, progress: bool | None = None) -> Result:
    """`estimate`, on files that are already read."""
    files = files.with_decoys_in(settings.decoy_file)
    runner = Runner(files, settings, progress)
    settings = runner.linking.settings
    trial = runner.extend(runner.start(), settings.repeats)
    estimator = fit_estimator(files, trial.base, runner.comparer)
    result = assess(trial, settings, truth, estimator)
    while more_repeats_help(result):
        trial = runner.extend(trial, min(2 * len(trial.runs), MOST_REPEATS))
        result = assess(trial, settings, truth, estimator)
    return result


def link(
    a: Source,
    b: Source,
    fields: FieldsLike | None = None,
    linker: LinkerLike | None = None,
    one_to_one: bool | None = None,
    seed: int | None = None,
    *,
    person: str | None = None,
    assignment: Assignment | None = None,
    config: ConfigurationLike | None = None,
    linker_options: Mapping[str, Any] | None = None,
    time_limit: float | None = None,
    reading: Reading | None = None,
) -> pd.DataFrame:
    """Link two files with no decoys: `a_row`, `b_row` and `probability`, best first.

    These are the links that `estimate` reports on, given the same arguments. With a `config` from `tune`,
    they are those at or above its threshold.
    """
    arguments = {
        "linker": linker,
        "linker_options": linker_options,
        "one_to_one": one_to_one,
        "assignment": assignment,
        "seed": seed,
        "time_limit": time_limit,
    }
    fields, arguments = configured(config, fields, arguments)
    settings = validated(Settings, arguments, "link")
    files, _ = load_files(a, b, fields, reading=Reading.of(reading, person))
    linking = Linking(files, settings)
    links = linking.run().best_first()
    if settings.thresholds:
        links = links[links.score >= settings.thresholds[0]]
    return files.links_table(links, linking.scale)
