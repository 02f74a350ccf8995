"""Turn a plugin's failure into an error that names the plugin and holds no field value."""

import re
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import pandas as pd

from fdrbench.core.errors import FdrbenchError, PluginError

Role = Literal["linker", "synthesiser"]

# Shorter values identify nobody, and would blank the counts and small words of every message.
_SHORTEST_VALUE = 3
_LONGEST_MESSAGE = 600


@contextmanager
def blame(role: Role, name: str, *records: pd.DataFrame) -> Iterator[None]:
    """Turn whatever a plugin raises into an error that names it, without the values of `records`."""
    try:
        yield
    except FdrbenchError, MemoryError:
        raise
    except (Exception, SystemExit) as error:  # noqa: BLE001
        found = _values_in("".join(traceback.format_exception(error, limit=0)), records)
        message = found.sub("<value>", str(error)) if found else str(error)
        if len(message) > _LONGEST_MESSAGE:
            message = f"{message[: _LONGEST_MESSAGE // 2]} ... {message[-_LONGEST_MESSAGE // 2 :]}"
        # A printed traceback would show the original message, so it is chained only when it is clean.
        raise PluginError(
            f"The {role} {name!r} failed with {type(error).__name__}: {message.strip().rstrip('.')}. "
            f"Fix it or its options, or choose another {role}."
        ) from (None if found else error)


def _values_in(text: str, records: Sequence[pd.DataFrame]) -> re.Pattern[str] | None:
    """A pattern for the field values that the text quotes, or None if it quotes none."""
    lowered = text.lower()
    values = {
        spelling
        for frame in records
        for _, column in frame.items()
        for value in column.dropna().astype(str).drop_duplicates().str.strip().str.removesuffix(".0").str.lower()
        for spelling in (value, repr(value)[1:-1])
        if len(value) >= _SHORTEST_VALUE and spelling in lowered
    }
    choices = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)|(?<!\d)(?=\d)(?:{choices})(?!\d)", re.IGNORECASE)
    return pattern if values and pattern.search(text) else None
