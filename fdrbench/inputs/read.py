"""Turn a path or a frame into a table. Text files are read as text, so that no value changes on the way."""

import os
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from fdrbench.errors import InputError

Source: TypeAlias = pd.DataFrame | str | os.PathLike[str]


def read_table(source: Source, label: str) -> pd.DataFrame:
    """Read a CSV or Parquet file, or pass a frame through. `label` names it in messages."""
    if isinstance(source, pd.DataFrame):
        table = source
    elif isinstance(source, str | os.PathLike):
        table = _read_file(Path(source), label)
    else:
        raise InputError(f"{label} is a {type(source).__name__}; pass a pandas DataFrame or a file's path.")
    if table.empty:
        raise InputError(f"{label} has no records; check that the export finished.")
    return table


def _read_file(path: Path, label: str) -> pd.DataFrame:
    if not path.is_file():
        raise InputError(f"{label}: there is no file at {path}; check the path.")
    try:
        if path.suffix.lower() == ".parquet":
            return pd.read_parquet(path)
        return pd.read_csv(path, dtype=str, na_filter=False, skipinitialspace=True, index_col=False)
    except pd.errors.EmptyDataError:
        raise InputError(f"{label} ({path}) is empty; check that the export finished.") from None
    except UnicodeDecodeError:
        raise InputError(f"{label} ({path}) is not UTF-8 text; save it as CSV UTF-8.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{label} ({path}) cannot be read: {error}. Save it as CSV or Parquet.") from None
