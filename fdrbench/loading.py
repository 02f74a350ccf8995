"""Open saved results of any kind."""

from pkgutil import resolve_name
from typing import Any

from fdrbench.errors import InputError
from fdrbench.results.folder import PathLike, SavedFolder

_KINDS = {
    "estimate": "fdrbench.results.result:Result",
    "comparison": "fdrbench.studies.comparison:Comparison",
    "tuning": "fdrbench.studies.tuning:Tuning",
}


def load(path: PathLike) -> Any:
    """Read back the estimate, comparison or tuning run that was saved in a folder."""
    saved = SavedFolder(path)
    if saved.kind not in _KINDS:
        raise InputError(f"{path} holds {saved.kind}, not results; read its CSV files directly.")
    return resolve_name(_KINDS[saved.kind]).from_folder(saved)
