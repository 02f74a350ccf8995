"""Estimate for a linker that is run by hand or on another machine: export the runs, then import their pairs."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from fdrbench.core.errors import InputError, PluginError, raise_together
from fdrbench.core.fields import Field, FieldsLike, parse_fields
from fdrbench.core.files import Files
from fdrbench.core.glossary import documented
from fdrbench.core.links import Repeat
from fdrbench.core.seeds import derive_seed
from fdrbench.core.validation import validated
from fdrbench.harness.assess import assess
from fdrbench.harness.decoys import DecoySource, Draw
from fdrbench.harness.linking import as_links
from fdrbench.harness.settings import Settings, ThresholdsLike, given_settings
from fdrbench.harness.trial import Trial
from fdrbench.harness.views import view
from fdrbench.inputs.load import load_files
from fdrbench.inputs.read import Source
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.truth import TruthLike
from fdrbench.matching.assignment import Assignment
from fdrbench.plugins.contracts import Sample
from fdrbench.plugins.exchange import ROWS, check_names, numbered, read_pairs
from fdrbench.plugins.outputs import ScoredPairs, checked_pairs, checked_sample
from fdrbench.plugins.registry import SynthesiserLike
from fdrbench.results.folder import KEY, Content, PathLike, SavedFolder, check_destination, save_folder
from fdrbench.results.result import Result

_RUNS, _LINKER = "runs to link", "imported"


@documented
def export_runs(
    a: Source,
    b: Source,
    fields: FieldsLike,
    out: PathLike,
    key: PathLike,
    synthesiser: SynthesiserLike = "cart",
    decoy_ratio: float = 0.10,
    repeats: int = 10,
    seed: int = 0,
    *,
    synthesiser_options: Mapping[str, Any] | None = None,
    time_limit: float | None = None,
    reading: Reading | None = None,
) -> list[str]:
    """Write the files of the decoy-free run and of each repeat to `out`, and which records are decoys to `key`.

    Link `NAME-a.csv` with `NAME-b.csv` in the same way for each, and save `NAME-pairs.csv`.

    Parameters
    ----------
    out : path
        The folder for the files to link.

    Returns
    -------
    list of str
        The runs' names.

    Examples
    --------
    >>> import fdrbench, pathlib, tempfile
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> folder = tempfile.TemporaryDirectory()
    >>> runs, key = (pathlib.Path(folder.name, name) for name in ("runs", "key"))
    >>> fdrbench.export_runs(files.a, files.b, "birth_date", runs, key, repeats=1)
    ['run-00', 'run-01']
    >>> folder.cleanup()
    """
    settings = validated(Settings, given_settings(locals()), "export_runs")
    folders = [Path(out).resolve(), Path(key).resolve()]
    if folders[0].is_relative_to(folders[1]) or folders[1].is_relative_to(folders[0]):
        raise InputError("The key must be kept apart from the exported files; choose two separate folders.")
    check_destination(folders[0], _RUNS)
    check_destination(folders[1], KEY)
    files, _ = load_files(a, b, fields, reading=reading)
    check_names(files.fields)
    source = DecoySource(files, settings)
    draws = [source.draw(repeat) for repeat in range(repeats)]

    starts: dict[str, int] = {}
    tables: dict[str, Content] = {}
    for number, draw in enumerate([None, *draws]):
        # Each run numbers its rows from its own start, so pairs from any other run or export are noticed.
        name = f"run-{number:02}"
        starts[name] = derive_seed(seed, number, str(_digests(files)), str(settings.describe())) % 10**9
        for side, column, frame in zip("ab", ROWS, view(files, "typed", draw), strict=True):
            tables[f"{name}-{side}.csv"] = numbered(frame, column, starts[name])
    summary = {
        "fields": [asdict(field) for field in parse_fields(fields)],
        "inputs": _digests(files),
        "settings": settings.describe() | {"linker": _LINKER},
        "starts": starts,
    }
    secrets = {
        f"{name}-{part}.parquet": table.to_parquet
        for name, draw in zip(list(starts)[1:], draws, strict=True)
        for part, table in _key_tables(draw).items()
    }
    _save_privately(folders[1], KEY, summary, secrets)
    _save_privately(folders[0], _RUNS, {"runs": list(starts)}, tables)
    return list(starts)


@documented
def import_pairs(
    a: Source,
    b: Source,
    pairs: PathLike,
    key: PathLike,
    truth: TruthLike = None,
    one_to_one: bool = False,
    thresholds: ThresholdsLike = None,
    *,
    person: str | None = None,
    assignment: Assignment | None = None,
    reading: Reading | None = None,
) -> Result:
    """Estimate from the folder of `pairs` that came back. `a`, `b` and `reading` are as they were for the export.

    Parameters
    ----------
    pairs : path
        The folder with `run-00-pairs.csv` and the rest.

    Returns
    -------
    Result
        As from `estimate`.

    Examples
    --------
    >>> import fdrbench, pandas, pathlib, tempfile
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> folder = tempfile.TemporaryDirectory()
    >>> runs, key = (pathlib.Path(folder.name, name) for name in ("runs", "key"))
    >>> for run in fdrbench.export_runs(files.a, files.b, "birth_date", runs, key, repeats=1):
    ...     a, b = (pandas.read_csv(runs / f"{run}-{side}.csv").dropna() for side in "ab")
    ...     a.merge(b)[["a_row", "b_row"]].to_csv(runs / f"{run}-pairs.csv")
    >>> fdrbench.import_pairs(files.a, files.b, runs, key).scale
    'weight'
    >>> folder.cleanup()
    """
    saved = SavedFolder(key)
    if saved.kind != KEY:
        raise InputError(f"{key} holds {saved.kind}, not a decoy key; give the folder that the export's key went to.")
    chosen = {"one_to_one": one_to_one or None, "assignment": assignment, "thresholds": thresholds}
    settings = validated(Settings, saved.summary["settings"] | chosen, "import_pairs").assigning(one_to_one=False)
    reading = Reading.of(reading, person)
    files, labels = load_files(a, b, [Field(**field) for field in saved.summary["fields"]], truth, reading)
    if _digests(files) != saved.summary["inputs"]:
        raise InputError("These are not the files that were exported; give the same A and B, read in the same way.")

    starts: dict[str, int] = saved.summary["starts"]
    paths = {name: sorted(Path(pairs).glob(f"{name}-pairs.*")) for name in starts}
    raise_together(
        [
            f"{pairs} has {len(found)} files called {name}-pairs; every run needs one, even if it holds only a header."
            for name, found in paths.items()
            if len(found) != 1
        ]
    )
    draws = [_saved_draw(saved, name, files) for name in list(starts)[1:]]
    returned = [
        _returned_pairs(paths[name][0], start, files, draw)
        for (name, start), draw in zip(starts.items(), [None, *draws], strict=True)
    ]
    if len({run.scale for run in returned if len(run.score)}) > 1:
        raise InputError("Some runs have probabilities and others weights; link every run in the same way.")
    base, *runs = (as_links(run, files, draw, settings) for run, draw in zip(returned, [None, *draws], strict=True))
    base = base.best_first()
    repeats = tuple(Repeat.of(run, base) for run in runs)
    return assess(Trial(files, returned[0].scale, base, tuple(draws), repeats), settings, labels)


def _digests(files: Files) -> list[Any]:
    return [file["sha256"] for file in files.describe().values()]


def _save_privately(folder: Path, kind: str, summary: Mapping[str, Any], contents: Mapping[str, Content]) -> None:
    """These folders hold records, so only the user may open them."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
    except OSError as error:
        raise InputError(f"Cannot save privately to {folder}: {error.strerror}. Choose another folder.") from None
    save_folder(folder, kind, summary, contents)


def _key_tables(draw: Draw) -> dict[str, pd.DataFrame]:
    donors = {} if draw.donors is None else {"donors": pd.DataFrame(draw.donors, columns=draw.records.columns)}
    return {"decoys": draw.records, "order": pd.DataFrame({"row": draw.order}), **donors}


def _saved_draw(saved: SavedFolder, name: str, files: Files) -> Draw:
    def table(part: str) -> pd.DataFrame:
        try:
            return pd.read_parquet(saved.file(f"{name}-{part}.parquet"))
        except OSError, ValueError:
            raise InputError(f"The key in {saved.path} is damaged; export again with the same seed.") from None

    decoys = table("decoys")
    donors = table("donors").to_numpy() if f"{name}-donors.parquet" in saved.files else None
    sample = checked_sample(Sample(decoys, donors), files.large, len(decoys), "key")
    return Draw(sample.records, sample.donors, table("order")["row"].to_numpy())


def _returned_pairs(path: Path, start: int, files: Files, draw: Draw | None) -> ScoredPairs:
    table, sizes = read_pairs(path), files.orient(len(files.small), len(draw.order if draw else files.large))
    for column, size in zip(ROWS, sizes, strict=True):
        table[column] -= start
        if not table[column].between(0, size - 1).all():
            raise InputError(
                f"{path} has values of {column} that are not in this run's files; "
                f"copy them from the column {column}, and check that the pairs come from this run of this export."
            )
    try:
        return checked_pairs(table, *sizes, _LINKER)
    except PluginError as error:
        raise InputError(f"{path}: {error}") from None
