"""Tables for people: in the terminal, on a page, or in a paper as Markdown or LaTeX."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fdrbench.core.wording import count, number, percent
from fdrbench.report.league import LEVELS
from fdrbench.report.runs import IDENTITY, varying

ESTIMATORS = {
    "fdr": "estimate",
    "fdr_ratio": "ratio formula",
    "fdr_combined": "combined formula",
    "fdr_model": "own claim",
}
_HEADINGS = {name: text.capitalize() for name, text in ESTIMATORS.items()} | {
    "true_fdr": "True FDR",
    "condition_3": "Excess decoy rate",
}
_HEADINGS |= {f"bias_{name}": f"Bias: {text}" for name, text in ESTIMATORS.items()}
_INTERVALS = ("fdr", "fdr_low", "fdr_high", "recall", "recall_low", "recall_high")
# pandas leaves <, >, | and the starts of optional arguments unescaped, and its Markdown needs another package.
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
} | {character: "\\" + character for character in "&%$#_{}"}


@dataclass(frozen=True)
class Table:
    """Formatted cells, of which the first `left` columns are text and the rest figures."""

    headings: list[str]
    rows: list[list[str]]
    left: int

    def markdown(self) -> str:
        rule = [":--" if column < self.left else "--:" for column in range(len(self.headings))]
        head, *body = self._escaped(lambda cell: re.sub(r"[\\`*_\[\]<>|~$&]", r"\\\g<0>", cell))
        return "".join(f"| {' | '.join(cells)} |\n" for cells in (head, rule, *body))

    def latex(self) -> str:
        """A tabular environment, which needs the booktabs package."""
        escaped = self._escaped(lambda cell: cell.translate(str.maketrans(_LATEX)))
        head, *body = ([re.sub(r"^-(?=\d)", "$-$", cell) for cell in cells] for cells in escaped)
        return pd.DataFrame(body, columns=head).to_latex(index=False, column_format=f"{'l' * self.left:r<{len(head)}}")

    def __repr__(self) -> str:
        table = pd.DataFrame([self.headings, *self.rows])
        for k in range(self.left):
            table[k] = table[k].str.ljust(table[k].str.len().max())
        return table.map(" {}".format).to_string(index=False, header=False)

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def _escaped(self, escape: Callable[[str], str]) -> list[list[str]]:
        return [[escape(" ".join(cell.split())) for cell in cells] for cells in (self.headings, *self.rows)]


def paper_figures(runs: pd.DataFrame) -> pd.DataFrame:
    """The numbers of `paper_table`. Each `_sd` column is a standard deviation over the repeats."""
    sources = {name: name for name in ESTIMATORS}
    if "true_fdr" in runs:
        biases = {f"bias_{name}": name for name in ESTIMATORS}
        unlabelled = {"fdr": "fdr"} if (runs["fdr"].notna() & runs["true_fdr"].isna()).any() else {}
        sources = unlabelled | {"true_fdr": "true_fdr"} | biases | {"condition_3": "condition_3"}
    figures = runs[[*IDENTITY, "verdict", "threshold", "links"]].copy()
    for column, source in sources.items():
        figures[column] = runs.get(source, math.nan) - (runs["true_fdr"] if column.startswith("bias") else 0)
        if f"{source}_sd" in runs:
            figures[f"{column}_sd"] = runs[f"{source}_sd"]
    return figures.join(runs.filter(set(_INTERVALS) - set(figures)).sort_index(axis="columns"))


def paper_table(runs: pd.DataFrame) -> Table:
    figures = paper_figures(runs)

    def cell(column: str) -> Callable[[Any], str]:
        form = ".1e" if column == "condition_3" else "z.3f"

        def text(row: Any) -> str:
            spread = row.get(f"{column}_sd", math.nan)
            return number(row[column], form) + ("" if math.isnan(row[column] + spread) else f" ({spread:{form}})")

        return text

    measures = [column for column in figures.loc[:, "links":].columns[1:] if column in _HEADINGS]
    cells = {_HEADINGS[column]: cell(column) for column in measures if column != "fdr"}
    return _table(figures, _COUNTS | _errors(figures) | cells)


def estimates_table(runs: pd.DataFrame) -> Table:
    """Each run's estimate with its interval, and what the labels say if there are any."""
    cells = _COUNTS | {"est. FDR (95% interval)": _interval("fdr", percent), "est. true links": _count("true_links")}
    return _table(runs, cells | ({"true FDR": lambda row: percent(row["true_fdr"])} if "true_fdr" in runs else {}))


def groups_table(groups: pd.DataFrame) -> Table:
    """Both errors in each group."""
    labels, cells = list(groups.loc[:, :"records"].columns[:-1]), {"Links": _count("links")} | _errors(groups)
    rows = [
        [
            *("missing" if pd.isna(row[name]) else _label(row[name]) for name in labels),
            *(cell(row) for cell in cells.values()),
        ]
        for row in groups.to_dict("records")
    ]
    return Table([*labels, *cells], rows, len(labels))


def _label(value: object) -> str:
    """Whole numbers with gaps are floats."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _errors(table: pd.DataFrame) -> dict[str, Callable[[Any], str]]:
    headings = {"fdr": "FDR (95% interval)", "recall": "Recall (interval)"}
    return {heading: _interval(column, percent) for column, heading in headings.items() if column in table}


def differences_table(differences: pd.DataFrame) -> Table:
    cells = {
        "FDR, in points (95% interval)": _interval("fdr", lambda share: f"{100 * share:+z.1f}"),
        "true links (95% interval)": _interval("true_links", lambda links: f"{links:+z,.0f}"),
    }
    return _table(differences, cells, ["versus"])


def league_table(league: pd.DataFrame) -> Table:
    """By the labels if there are any, and otherwise by the estimate."""
    cells = {f"est. true links at {level}%": _count(f"estimated_{level}") for level in LEVELS}
    if league["best_f1"].notna().any():
        cells = {f"true links at {level}%": _count(f"true_{level}") for level in LEVELS} | {
            "best F1": lambda row: number(row["best_f1"], ".3f"),
            "error of est. FDR (points)": lambda row: number(100 * row["bias"], "+z.1f"),
        }
    return _table(league, cells | {"time (s)": lambda row: number(row["seconds"], ",.1f")}, ())


def costs_table(runs: pd.DataFrame) -> Table:
    cells = {
        "one linkage (s)": lambda row: number(row["link_seconds"], ",.2f"),
        "whole estimate (s)": lambda row: number(row["seconds"], ",.1f"),
        "peak memory (MB)": _count("peak_mb"),
    }
    return _table(runs, cells)


def _table(frame: pd.DataFrame, cells: Mapping[str, Callable[[Any], str]], last: Sequence[str] = ("verdict",)) -> Table:
    """Rows named by the identifying columns that vary. A run with no figures to give leaves its cells empty."""
    labels = [*(column for column in IDENTITY if column == "linker" or column in varying(frame)), *last]
    rows = [
        [str(row[label]) for label in labels]
        + ["" if pd.isna(row.get("links", 0)) else cell(row) for cell in cells.values()]
        for row in frame.to_dict("records")
    ]
    return Table(
        [heading[0].upper() + heading[1:] for heading in (*(label.replace("_", " ") for label in labels), *cells)],
        rows,
        len(labels),
    )


def _count(column: str) -> Callable[[Any], str]:
    return lambda row: count(row[column])


def _interval(column: str, show: Callable[[float], str]) -> Callable[[Any], str]:
    def text(row: Any) -> str:
        value, low, high = (show(row[column + end]) for end in ("", "_low", "_high"))
        return value if math.isnan(row[column]) else f"{value} ({low} to {high})"

    return text


_COUNTS = {"threshold": lambda row: f"{row['threshold']:.12g}", "links": _count("links")}
