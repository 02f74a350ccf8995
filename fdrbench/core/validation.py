"""Check settings against a pydantic model, and explain every problem at once."""

from collections.abc import Mapping
from typing import Any

import pydantic

from fdrbench.core.errors import InputError


def validated[M: pydantic.BaseModel](model: type[M], values: Mapping[str, Any], owner: str) -> M:
    """Build `model` from `values`. `owner` says in messages whose options they are."""
    try:
        return model.model_validate(dict(values))
    except pydantic.ValidationError as error:
        raise InputError("\n".join(_explain(problem, model, owner) for problem in error.errors())) from None


def _explain(problem: Mapping[str, Any], model: type[pydantic.BaseModel], owner: str) -> str:
    name = ".".join(map(str, problem["loc"]))
    if problem["type"] != "extra_forbidden":
        return f"Bad option {f'{name!r} ' if name else ''}for {owner}: {problem['msg'].rstrip('.')}."
    known = ", ".join(model.model_fields)
    return f"Unknown option {name!r} for {owner}; {f'choose from {known}' if known else 'it takes none'}."
