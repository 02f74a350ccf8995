"""The packages that a plugin needs."""

from collections.abc import Iterable
from importlib.metadata import PackageNotFoundError, version


def missing_packages(requirements: Iterable[str]) -> str | None:
    """The pip command for the requirements that are absent or of the wrong version, or None."""
    missing = " ".join(f'"{text}"' for text in requirements if not _installed(text))
    return f"a package is missing or too old; run: pip install {missing}" if missing else None


def _installed(text: str) -> bool:
    from packaging.requirements import Requirement

    requirement = Requirement(text)
    try:
        return requirement.specifier.contains(version(requirement.name), prereleases=True)
    except PackageNotFoundError:
        return False
