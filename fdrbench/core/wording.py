"""Figures as people read them."""

import math


def percent(share: float) -> str:
    """A share with the digits that matter. Undefined never looks like zero."""
    if math.isnan(share):
        return "undefined"
    if 0 < share < 1e-4:
        return "<0.01%"
    return f"{share:.2%}" if 0 < share < 0.01 else f"{share:.1%}"


def count(value: float | None) -> str:
    """A whole number with separators."""
    return number(value, ",.0f")


def number(value: float | None, form: str = ".3g") -> str:
    """A number in the given format. Saved summaries hold None where the result held NaN."""
    return "undefined" if value is None or math.isnan(value) else format(value, form)
