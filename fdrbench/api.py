"""The main jobs: estimate, evaluate, link and load."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.fields import FieldsLike, parse_fields
from fdrbench.core.glossary import documented
from fdrbench.core.validation import validated
from fdrbench.estimator.estimate import check_target
from fdrbench.harness.assess import assess
from fdrbench.harness.configuration import ConfigurationLike, configured
from fdrbench.harness.estimating import estimate_files, link_files
from fdrbench.harness.finished import read_finished, scored_pairs
from fdrbench.harness.linking import as_links
from fdrbench.harness.settings import Settings, ThresholdsLike, given_settings
from fdrbench.harness.trial import Trial
from fdrbench.inputs.load import load_files, needed_tables, type_files
from fdrbench.inputs.read import Source
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.truth import TruthLike
from fdrbench.matching.assignment import Assignment
from fdrbench.plugins.registry import LinkerLike, SynthesiserLike
from fdrbench.results.folder import PathLike, SavedFolder, add_files
from fdrbench.results.result import Result


@documented
def estimate(
    a: Source,
    b: Source,
    fields: FieldsLike | None = None,
    linker: LinkerLike | None = None,
    synthesiser: SynthesiserLike = "cart",
    truth: TruthLike = None,
    one_to_one: bool | None = None,
    thresholds: ThresholdsLike = None,
    decoy_ratio: float = 0.10,
    repeats: int | None = None,
    seed: int | None = None,
    *,
    max_fdr: float | None = None,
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

    Parameters
    ----------
    precision : float, optional
        Double the repeats until the headline's interval reaches no more than this share of the estimate to each side,
        or until more would not help.
    decoy_file : {"larger", "smaller"}
        The file that gets the synthetic decoys.

    Returns
    -------
    Result
        The curve of the false discovery rate (FDR), the links, and a verdict on whether to trust it.

    Notes
    -----
    A decoy is a record that has no partner, so every link to it is false. A model of the two files, calibrated by real
    records whose partners are thought away, gives each link its chance q of being false, and the FDR is the mean of q.
    Synthetic decoys [1]_ are also added to one file. They give the published estimate, D (N_B / N_S) / R, for D links
    to N_S decoys and R links to N_B real records, and speak for links in which the model sees no likeness.

    References
    ----------
    {robach}

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=1000, size_b=1500)
    >>> result = fdrbench.estimate(files.a, files.b, ["birth_date:date", "sex", "state"])
    >>> bool(result.headline.fdr_low < result.headline.fdr < result.headline.fdr_high)
    True
    """
    fields, arguments = configured(config, fields, locals())
    settings = validated(Settings, arguments, "estimate")
    if max_fdr is not None:
        check_target(max_fdr)
    result = estimate_files(*load_files(a, b, fields, truth, Reading.of(reading, person)), settings, progress)
    return replace(result, max_fdr=max_fdr)


@documented
def evaluate(
    a: Source,
    b: Source,
    fields: FieldsLike,
    pairs: Source,
    thresholds: ThresholdsLike = None,
    *,
    truth: TruthLike = None,
    person: str | None = None,
    score: str | None = None,
    assignment: Assignment = "many-to-many",
    seed: int = 0,
    reading: Reading | None = None,
) -> Result:
    """Estimate the share of false links in a finished table of pairs, whose linker cannot be run again.

    Give the two whole files that were linked, and every field that the linker used.

    Parameters
    ----------
    pairs : DataFrame or path
        The links, in columns `a_row` and `b_row` or, with `reading.ids`, `a_id` and `b_id`.
    score : str, optional
        Its column of scores: by default `probability`, `weight` or `score`. It need have none.

    Returns
    -------
    Result
        As from `estimate`, without the columns that count synthetic decoys.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=1000, size_b=1500, power=0.3)
    >>> pairs = fdrbench.link(files.a, files.b, files.fields, linker="exact")[["a_row", "b_row"]]
    >>> row = fdrbench.evaluate(files.a, files.b, files.fields, pairs, truth="id").headline
    >>> bool(row.fdr_low < row.true_fdr < row.fdr_high)
    True
    """
    arguments = given_settings(locals()) | {"linker": "unknown", "synthesiser": "none"}
    settings = validated(Settings, arguments, "evaluate").assigning(one_to_one=False)
    parsed, reading = parse_fields(fields), Reading.of(reading, person)
    table, tables = read_finished(pairs, reading), needed_tables(a, b, parsed, truth, reading)
    files, labels = type_files(tables, parsed, truth, reading)
    found = scored_pairs(table, tables, reading, score, settings.thresholds or ())
    return assess(Trial(files, found.scale, as_links(found, files, None, settings).best_first()), settings, labels)


@documented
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
    """Link two files, with no decoys and no estimate.

    Returns
    -------
    DataFrame
        `a_row`, `b_row` and `probability` or `weight`, best first: the links that `estimate` reports on, given the
        same arguments. With a `config`, they are those at or above its threshold.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=100, size_b=150)
    >>> list(fdrbench.link(files.a, files.b, files.fields))
    ['a_row', 'b_row', 'probability']
    """
    fields, arguments = configured(config, fields, locals())
    settings = validated(Settings, arguments, "link")
    return link_files(load_files(a, b, fields, reading=Reading.of(reading, person))[0], settings)


@documented
def load(path: PathLike) -> Any:
    """Open results that any release of fdrbench saved.

    Returns
    -------
    Result, Comparison or Tuning
        Whichever the folder holds.

    Examples
    --------
    >>> import fdrbench, tempfile
    >>> files = fdrbench.simulate("nltcs", size_a=100, size_b=150)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     fdrbench.load(fdrbench.estimate(files.a, files.b, files.fields).save(folder)).scale
    'probability'
    """
    from fdrbench.studies.comparison import Comparison
    from fdrbench.studies.tuning import Tuning

    saved = SavedFolder(path)
    for sort in (Result, Comparison, Tuning):
        if saved.kind == sort.kind:
            return sort.from_folder(saved)
    raise InputError(f"{path} holds {saved.kind}, not results; read its CSV files directly.")


@documented
def rebuild_report(path: PathLike, figures: Sequence[str] = ()) -> list[Path]:
    """Write `report.html` again in a folder of results, and export its figures.

    Parameters
    ----------
    figures : list of {"png", "svg", "pdf"}
        The formats in which to export each chart.

    Returns
    -------
    list of Path
        The files written.

    Examples
    --------
    >>> import fdrbench, tempfile
    >>> files = fdrbench.simulate("nltcs", size_a=100, size_b=150)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     saved = fdrbench.estimate(files.a, files.b, files.fields).save(folder)
    ...     [path.name for path in fdrbench.rebuild_report(saved)]
    ['report.html']
    """
    saved, files = SavedFolder(path), load(path).report_files(figures)
    add_files(saved, files)
    return [saved.path / name for name in files]
