"""The most pairs that are ever held in memory."""

from fdrbench.errors import InputError

MOST_PAIRS = 50_000_000


def refuse_past_limit(pairs: int, cause: str, remedy: str) -> None:
    """Stop before a table of pairs too large for memory is built."""
    if pairs > MOST_PAIRS:
        raise InputError(f"{cause} {pairs:,} pairs, past the limit of {MOST_PAIRS:,}; {remedy}.")
