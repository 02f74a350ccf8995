"""What a plugin needs from the machine: packages, and memory for its pairs."""

from collections.abc import Iterable
from importlib.metadata import PackageNotFoundError, version

from fdrbench.errors import InputError

_USABLE_MEMORY = 0.7


def missing_packages(requirements: Iterable[str]) -> str | None:
    """The pip command for the requirements that are absent or of the wrong version, or None."""
    missing = " ".join(f'"{text}"' for text in requirements if not _installed(text))
    return f"a package is missing or too old; run: pip install {missing}" if missing else None


def pair_limit(bytes_per_pair: int, max_pairs: int | None) -> int:
    """The user's limit on pairs, or else as many as this machine's memory holds."""
    import psutil

    return max_pairs or int(_USABLE_MEMORY * psutil.virtual_memory().total / bytes_per_pair)


def refuse_pairs(tool: str, pairs: int, limit: int, remedy: str) -> None:
    """Stop before a tool runs out of memory."""
    if pairs > limit:
        raise InputError(
            f"{tool} would hold {pairs:,} pairs in memory, past the limit of {limit:,}; "
            f"{remedy}, or raise the option max_pairs."
        )


def _installed(text: str) -> bool:
    from packaging.requirements import Requirement

    requirement = Requirement(text)
    try:
        return requirement.specifier.contains(version(requirement.name), prereleases=True)
    except PackageNotFoundError:
        return False
