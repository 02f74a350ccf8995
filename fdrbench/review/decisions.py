"""Read reviewers' decisions back, and merge them with the automatic matches."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fdrbench.core.errors import InputError
from fdrbench.core.glossary import documented
from fdrbench.estimator.estimate import MATCH, NON_MATCH
from fdrbench.inputs.columns import find_column
from fdrbench.inputs.decisions import DECISION, KEY, read_decisions
from fdrbench.inputs.read import Source, read_table
from fdrbench.inputs.reading import Reading
from fdrbench.results.output import Contents, Output
from fdrbench.results.result import Result
from fdrbench.results.sheets import fingerprint

_KEY_FORM = re.compile(r"L(\d{1,9})-(\d{1,9})-(\d{1,9})-[0-9a-f]{6}")


@dataclass(frozen=True)
class Band:
    """The links from `start` to `end` of a result, which are best first.

    A link's key names its place and its band, and has a check on both and on the result. So each row of a
    sheet stands alone, whatever is sorted, deleted or shared out, and no spreadsheet takes a key for a number.
    """

    start: int
    end: int
    fingerprint: str

    @classmethod
    def of(cls, result: Result, start: int, end: int) -> Band:
        return cls(start, end, fingerprint(result))

    def keys(self) -> list[str]:
        names = (f"L{link}-{self.start}-{self.end}" for link in range(self.start, self.end))
        return [f"{name}-{hashlib.sha256((name + self.fingerprint).encode()).hexdigest()[:6]}" for name in names]


@dataclass(frozen=True, repr=False, eq=False)
class Merged(Output):
    """The final links. `decided_by` is "score" or "review".

    Attributes
    ----------
    links : DataFrame
        The matches.
    rejected, undecided : DataFrame
        The links of the band that reviewers turned down, and those that nobody decided.

    Examples
    --------
    >>> import fdrbench, pandas
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> result = fdrbench.estimate(files.a, files.b, files.fields)
    >>> found = fdrbench.names.review(result, files.a, files.b, lower=0.1, upper=0.99)
    >>> sheet = pandas.DataFrame({"pair": found.band.index, "decision": "match"})
    >>> len(fdrbench.names.merge_decisions(result, sheet).undecided)
    0
    """

    kind = "reviewed links"

    links: pd.DataFrame
    rejected: pd.DataFrame
    undecided: pd.DataFrame

    def _contents(self) -> Contents:
        tables = {"links": self.links, "rejected": self.rejected, "undecided": self.undecided}
        return {name: len(table) for name, table in tables.items()}, {f"{name}.csv": tables[name] for name in tables}

    def __repr__(self) -> str:
        accepted = (self.links["decided_by"] == "review").sum()
        return (
            f"{len(self.links):,} links, of which review added {accepted:,}. Reviewers rejected "
            f"{len(self.rejected):,}, and {len(self.undecided):,} are undecided and left out."
        )


@documented
def merge_decisions(result: Result, sheets: Source | Sequence[Source], reading: Reading | None = None) -> Merged:
    """The links above the review band, and those of the band that the sheets mark as matches.

    The sheets may be sorted, filtered, cut down or saved in another format. They must not contradict each other.

    Parameters
    ----------
    sheets : DataFrame, path or list
        The review sheets, with their decisions.

    Returns
    -------
    Merged
        The final links.

    Examples
    --------
    >>> import fdrbench, pandas
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> result = fdrbench.estimate(files.a, files.b, files.fields)
    >>> found = fdrbench.names.review(result, files.a, files.b, lower=0.1, upper=0.99)
    >>> sheet = pandas.DataFrame({"pair": found.band.index, "decision": "match"})
    >>> len(fdrbench.names.merge_decisions(result, sheet).undecided)
    0
    """
    several = sheets if isinstance(sheets, Sequence) and not isinstance(sheets, str) else [sheets]
    rows = [row for sheet in several for row in _read_rows(sheet, reading)]
    if not rows:
        raise InputError("There is no link in the sheets; give the review.xlsx that `fdrbench review` wrote.")
    form = _KEY_FORM.fullmatch(rows[0][1])
    band = Band.of(result, *(min(int(form[n]), len(result.links)) if form else 0 for n in (2, 3)))
    places = {key: place for place, key in enumerate(band.keys(), band.start)}
    decided: dict[int, bool] = {}
    for label, key, decision in rows:
        if key not in places:
            raise InputError(
                f"{label} has a row whose {KEY!r} is empty, was edited, or is from another estimate or review; "
                "give the estimate that it was made from, and sheets of one review."
            )
        if not np.isnan(decision) and decided.setdefault(places[key], bool(decision)) != decision:
            raise InputError(f"{key} is marked both {MATCH} and {NON_MATCH}; settle it, and merge again.")
    links = result.links.iloc[: band.end]
    place = np.arange(len(links))
    accepted, rejected = (np.isin(place, [at for at in decided if decided[at] == kept]) for kept in (True, False))
    sure = place < band.start
    final = links.assign(decided_by=np.where(sure, "score", "review"))[sure | accepted]
    return Merged(
        *(table.reset_index(drop=True) for table in (final, links[rejected], links[~(sure | accepted | rejected)]))
    )


def _read_rows(sheet: Source, reading: Reading | None) -> Iterator[tuple[str, str, float]]:
    """The sheet's name for messages, the key and the decision, for each row that has either."""
    table = read_table(sheet, "The review sheet", reading, [KEY, DECISION])
    label = str(sheet) if isinstance(sheet, str | os.PathLike) else "The review sheet"
    keys = find_column(table, KEY, label).astype("string").fillna("").str.strip()
    return (
        (label, key, match)
        for key, match, blank in zip(keys, *read_decisions(table, DECISION, label), strict=True)
        if key or not blank
    )
