"""Figures as people read them."""

import math


def percent(share: float) -> str:
    """A share with the digits that matter. Undefined never looks like zero."""
    if math.isnan(share):
        return "undefined"
    if 0 < share < 1e-4:
        return "<0.01%"
    return f"{share:.2%}" if 0 < share < 0.01 else f"{share:.1%}"
