"""Take an estimate as it is, or from the folder where it was saved."""

from fdrbench.errors import InputError
from fdrbench.results.folder import PathLike, SavedFolder
from fdrbench.results.result import Result


def as_result(source: Result | PathLike) -> Result:
    if isinstance(source, Result):
        return source
    saved = SavedFolder(source)
    if saved.kind != "estimate":
        raise InputError(f"{source} holds no estimate; give the folder that `fdrbench estimate --out` named.")
    return Result.from_folder(saved)
