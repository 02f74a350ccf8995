"""A linker with its options and threshold, as `tune` chooses them and `estimate` and `link` accept them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pydantic

from fdrbench.core.errors import InputError
from fdrbench.core.fields import FieldsLike, parse_fields
from fdrbench.core.protection import protect
from fdrbench.core.validation import validated
from fdrbench.harness.settings import given_settings
from fdrbench.matching.assignment import Assignment
from fdrbench.plugins.registry import fields_of
from fdrbench.results.folder import PathLike

FILE_NAME = "config.json"


class Configuration(pydantic.BaseModel, extra="forbid", frozen=True):
    """All that decides a set of links, apart from the two files.

    Attributes
    ----------
    fields, linker, linker_options, one_to_one, assignment, seed : as for estimate
        The linkage.
    threshold : float
        The links to keep are those at or above this score.

    Examples
    --------
    >>> import fdrbench
    >>> files = fdrbench.simulate("nltcs", size_a=300, size_b=400)
    >>> config = fdrbench.Configuration(fields=["birth_date:date", "sex", "state"], threshold=0.9)
    >>> bool(fdrbench.link(files.a, files.b, config=config)["probability"].min() >= 0.9)
    True
    """

    fields: list[str]
    linker: Any = "fs"
    linker_options: dict[str, Any] = {}
    one_to_one: bool | None = None
    assignment: Assignment | None = None
    seed: int = 0
    threshold: pydantic.FiniteFloat


type ConfigurationLike = Configuration | PathLike


def read_configuration(source: ConfigurationLike) -> Configuration:
    """Read a configuration from its file, or from the folder of a tuning run."""
    if isinstance(source, Configuration):
        return source
    path = Path(source) / FILE_NAME if Path(source).is_dir() else Path(source)
    try:
        values = dict(json.loads(path.read_bytes()))
        protect(path)
    except OSError:
        raise InputError(
            f"There is no configuration at {path}; `fdrbench tune` writes one when it meets its target."
        ) from None
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{path} is not a JSON object ({error}); give the {FILE_NAME} that `fdrbench tune` wrote."
        ) from None
    return validated(Configuration, values, path.name)


def portable(value: Any) -> Any:
    """A value as JSON holds it. Functions and classes become module:name, which finds them again."""

    def named(item: Any) -> str:
        return f"{item.__module__}:{item.__qualname__}" if hasattr(item, "__qualname__") else str(item)

    return json.loads(json.dumps(value, default=named))


def configured(
    source: ConfigurationLike | None, fields: FieldsLike | None, arguments: Mapping[str, Any]
) -> tuple[FieldsLike, dict[str, Any]]:
    """The fields and the settings of a call, with the configuration in place of what was not given."""
    given = given_settings(arguments)
    if source is None:
        return fields or fields_of(given.get("linker", "fs"), given.get("linker_options")), given
    config = read_configuration(source)
    tuned = {name: getattr(config, name) for name in ("linker", "linker_options", "one_to_one", "assignment")}
    # A threshold suits only the linkage that it was tuned for.
    clashes = [name for name, value in tuned.items() if portable(given.get(name, value)) != portable(value)]
    if fields and parse_fields(fields) != parse_fields(config.fields):
        clashes.append("fields")
    if clashes:
        raise InputError(f"The configuration sets {' and '.join(clashes)} otherwise; leave that out, or tune again.")
    return config.fields, {**tuned, "seed": config.seed, "thresholds": [config.threshold], **given}
