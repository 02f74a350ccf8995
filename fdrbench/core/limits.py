"""How many pairs may be held in memory."""

from contextlib import suppress
from pathlib import Path

import psutil

from fdrbench.core.errors import InputError

MOST_PAIRS = 50_000_000
#: The most that an estimate takes for each pair that a linker returns.
BYTES_PER_LINK = 300
_USABLE = 0.7


def usable_memory() -> float:
    """A share of the machine's bytes, or of the lower cap that a container or `ulimit -v` sets."""
    caps = [psutil.virtual_memory().total]
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            caps.append(int(Path("/sys/fs/cgroup", name).read_text()))
    if hasattr(psutil, "RLIMIT_AS") and (cap := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) > 0:
        caps.append(cap)
    return _USABLE * min(caps)


def pair_limit(bytes_per_pair: int, max_pairs: int | None = None) -> int:
    """The user's limit on pairs, or else as many as the memory holds."""
    return max_pairs or int(usable_memory() / bytes_per_pair)


def refuse_pairs(tool: str, pairs: int, limit: int, remedy: str) -> None:
    """Stop before a wrapped tool runs out of memory."""
    refuse_past_limit(pairs, f"{tool} would hold", f"{remedy}, or raise the option max_pairs", limit)


def refuse_past_limit(pairs: int, cause: str, remedy: str, limit: int | None = None) -> None:
    """Stop before a table of pairs too large for memory is built."""
    if pairs > (limit := limit or min(MOST_PAIRS, pair_limit(BYTES_PER_LINK))):
        raise InputError(f"{cause} {pairs:,} pairs, past the limit of {limit:,}; {remedy}.")
