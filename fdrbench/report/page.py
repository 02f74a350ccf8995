"""Render offline pages. Everything that a template prints is escaped, so users' text stays text.

A page extends "report/templates/page.html.j2", and a notebook's card extends "report/templates/card.html.j2".
Both take their tables and charts from "report/templates/parts.html.j2".
"""

import math
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from fdrbench.core.wording import count, number, percent


def render(template: str, **context: Any) -> str:
    """Fill a template, which is named by its path inside the package."""
    return _environment().get_template(template).render(context)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.do"],
    )
    environment.filters.update(
        count=count, number=number, percent=lambda share: percent(math.nan if share is None else share)
    )
    environment.tests["finite"] = lambda value: value is not None and math.isfinite(value)
    environment.globals["zip"] = zip
    return environment
