"""What a check found, as text and as JUnit XML."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

from fdrbench.results.folder import PathLike, check_file, save_file

_SUITE = 'name="fdrbench"'


@dataclass(frozen=True)
class Finding:
    """One figure of one run, and how it stood."""

    run: str
    figure: str
    passed: bool
    message: str
    #: Whether the figure is an estimate that the diagnostics doubt.
    doubtful: bool = False

    def __str__(self) -> str:
        return f"  {'FAIL' if not self.passed else 'WARN' if self.doubtful else 'ok':4}  {self.figure}: {self.message}"


@dataclass(frozen=True, repr=False)
class CheckResult:
    """Every finding of a check. It is true when the check passed.

    Attributes
    ----------
    findings : tuple
        Each has a `run`, a `figure`, `passed`, `doubtful` and a `message`.
    updated : bool
        Whether the baseline was written.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> result = fdrbench.estimate(files.a, files.b, files.fields)
    >>> fdrbench.check(result, max_fdr=0.2, min_links=50).passed
    True
    """

    findings: tuple[Finding, ...]
    updated: bool = False

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.findings)

    def write_junit(self, path: PathLike) -> None:
        """Write one test case per finding, for a CI service to display."""
        root = ElementTree.Element("testsuites")
        counts = {"tests": str(len(self.findings)), "failures": str(self._failures), "errors": "0"}
        suite = ElementTree.SubElement(root, "testsuite", counts, name="fdrbench")
        for finding in self.findings:
            case = ElementTree.SubElement(suite, "testcase", classname=_printable(finding.run), name=finding.figure)
            message = _printable(finding.message)
            tag, attributes = ("system-out", {}) if finding.passed else ("failure", {"message": message})
            ElementTree.SubElement(case, tag, attributes).text = message
        ElementTree.indent(root)
        save_file(Path(path), ElementTree.tostring(root, "utf-8", xml_declaration=True).decode() + "\n", _SUITE)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        lines = []
        for run, findings in groupby(self.findings, lambda finding: finding.run):
            lines += [run, *map(str, findings)]
        verdict = "Passed." if self.passed else f"Failed {self._failures} of {len(self.findings)} checks."
        if doubtful := sum(finding.doubtful for finding in self.findings):
            verdict += f" Doubtful estimates: {doubtful}."
        return "\n".join([*lines, verdict + " The baseline was updated." * self.updated])

    @property
    def _failures(self) -> int:
        return sum(not finding.passed for finding in self.findings)


def check_junit(path: Path) -> None:
    """Refuse now what `write_junit` would refuse after the work."""
    check_file(path, _SUITE)


def _printable(text: str) -> str:
    """XML has no way to hold control characters, such as the colours in a tool's error message."""
    return "".join(character if character.isprintable() else " " for character in text)
