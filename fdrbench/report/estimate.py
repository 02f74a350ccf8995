"""The page and the notebook card for an estimate."""

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fdrbench.results.result import Result


def estimate_card(result: "Result") -> str:
    """The answer and the curve, as a fragment of HTML."""
    return f"<p>{escape(repr(result))}</p>{result.curve.to_html(index=False)}"


def estimate_page(result: "Result", max_fdr: float | None = None) -> str:
    """One offline page."""
    return f"<!doctype html><meta charset=utf-8><title>fdrbench</title>{estimate_card(result)}"
