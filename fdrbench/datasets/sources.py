"""The catalogue of labelled files. None is shipped: each is downloaded when it is first asked for."""

import os
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.fields import Field, parse_fields
from fdrbench.datasets import loaders

CACHE_VARIABLE = "FDRBENCH_CACHE"
_ABOUT = ["description", "fields", "terms", "citation"]


@dataclass(frozen=True, repr=False, eq=False)
class LabelledFiles:
    """A source of the catalogue.

    Attributes
    ----------
    name : str
        Its name in the catalogue.
    a, b : DataFrame
        The files, with the same columns and one row for each person or thing.
    fields : tuple of Field
        Linking fields that leave some links in doubt. The files have more columns.
    description, terms, citation : str
        What it is, its publishers' terms, and whom to credit.
    truth : str
        The column that is equal in true pairs.

    Examples
    --------
    >>> import fdrbench
    >>> fdrbench.datasets.LabelledFiles.truth
    'id'
    """

    name: str
    a: pd.DataFrame
    b: pd.DataFrame
    fields: tuple[Field, ...]
    description: str
    terms: str
    citation: str
    truth: str = "id"

    def __repr__(self) -> str:
        sizes = f"{len(self.a):,} and {len(self.b):,} records"
        return f"{self.name}: {sizes}. {self.description}\nTerms: {self.terms}\nCite: {self.citation}"


def catalogue() -> pd.DataFrame:
    """List the labelled sources. It uses no network.

    Returns
    -------
    DataFrame
        By name, each one's `description`, `fields`, `terms` and `citation`, and whether it is `cached`.

    Examples
    --------
    >>> catalogue().loc["artists", "terms"]
    'CC0.'
    """
    table = pd.DataFrame.from_dict(sources(), orient="index")[_ABOUT].rename_axis("name")
    return table.assign(cached=[all(path.is_file() for path in _paths(name)) for name in table.index])


def load(name: str, *, download: bool = True) -> LabelledFiles:
    """Load a labelled source, from the cache or else from where its publishers keep it. Their terms apply.

    The cache is the folder that FDRBENCH_CACHE names, or else fdrbench's in the user's own cache folder.

    Parameters
    ----------
    name : str
        One of those in `catalogue`.
    download : bool, default True
        With False, a file that is not in the cache is an error.

    Returns
    -------
    LabelledFiles
        With `a`, `b`, `fields` and `truth`, as `estimate` takes them.

    Examples
    --------
    >>> data = load("baseball")  # doctest: +SKIP
    >>> fdrbench.estimate(data.a, data.b, data.fields, truth=data.truth)  # doctest: +SKIP
    """
    from joblib import Memory

    if name not in sources():
        raise InputError(f"Unknown data set {name!r}; choose from {', '.join(sources())}.")
    source = sources()[name]
    for file, path in zip(source["files"], _paths(name), strict=True):
        _fetch(file["url"], file["sha256"], path, download)
    # R's files take up to a minute to parse. All that decides the tables is in the key.
    recipe = [files(__package__).joinpath(each).read_bytes() for each in ("loaders.py", "codes.toml")], pd.__version__
    keeping = Memory(cache_folder() / "tables" if os.access(cache_folder(), os.W_OK) else None, verbose=0)
    a, b = keeping.cache(_tables)(name, source["files"], recipe)
    about: dict[str, Any] = {key: source[key] for key in _ABOUT} | {"fields": parse_fields(source["fields"])}
    return LabelledFiles(name, a, b, **about)


@cache
def sources() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("sources.toml").read_text(encoding="utf-8"))


def cache_folder() -> Path:
    import pooch

    return Path(os.environ.get(CACHE_VARIABLE) or pooch.os_cache("fdrbench")).expanduser()


def _paths(name: str) -> list[Path]:
    return [cache_folder() / name / file["name"] for file in sources()[name]["files"]]


def _fetch(url: str, sha256: str, path: Path, download: bool) -> None:
    import pooch

    remedy = f"save {url} as {path}, or set {CACHE_VARIABLE} to a copy of a cache that has it"
    if path.is_file() and pooch.file_hash(str(path)) == sha256:
        return
    if not download:
        raise InputError(f"{path.name} is {'damaged' if path.exists() else 'not'} in the cache; {remedy}.")
    try:
        pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent)
    except OSError as error:
        raise InputError(f"Cannot download {path.name} ({type(error).__name__}); {remedy}.") from None
    except ValueError:
        raise InputError(f"{url} is not the file that fdrbench knows, so it was not kept; {remedy}.") from None


def _tables(name: str, *_key: object) -> loaders.BothFiles:
    # Publishers often sort by id or by name, which a linker that breaks ties by row order would gain from.
    a, b = getattr(loaders, name)(*_paths(name))
    return a.sample(frac=1, random_state=1, ignore_index=True), b.sample(frac=1, random_state=2, ignore_index=True)
