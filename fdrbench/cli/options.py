"""Arguments and options that several commands share."""

import functools
import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from fdrbench.core.errors import InputError
from fdrbench.core.fields import KINDS

Command = Callable[..., Any]

FileA = Annotated[Path, Argument(help="The first file.", show_default=False)]
FileB = Annotated[Path, Argument(help="The second file.", show_default=False)]
SavedEstimate = Annotated[Path, Argument(help="The folder of a saved estimate.", show_default=False)]
Fields = Annotated[
    str | None, Option(help=f"Columns to link on, as in sex,surname:name,born:date. Kinds: {', '.join(KINDS)}.")
]
Truth = Annotated[str | None, Option(help="An id column of both files, or a file of true pairs. Only for scoring.")]
Out = Annotated[Path | None, Option(help="The folder for the results.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
MaxFdr = Annotated[float | None, Option(help="Keep the most links whose FDR's upper bound is at most this.")]
Thresholds = Annotated[str | None, Option(help="The curve's thresholds, as in 0.5,0.9.")]
ManyToOne = Annotated[bool, Option("--many-to-one", help="Keep one link per record of A. One of B may have several.")]
OneToMany = Annotated[bool, Option("--one-to-many", help="Keep one link per record of B. One of A may have several.")]
Config = Annotated[Path | None, Option(help="The fields, linker and threshold that `fdrbench tune` chose.")]
Workers = Annotated[int, Option(help="Processes to use. The result does not depend on it.")]


def with_groups(**groups: Command) -> Callable[[Command], Command]:
    """Give a command each group's options. Its parameter of the group's name gets what the group returns."""
    options = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapped(**values: Any) -> Any:
            built = {name: groups[name](**{key: values.pop(key) for key in keys}) for name, keys in options.items()}
            return command(**values, **built)

        parameters = [
            option.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for name, parameter in inspect.signature(command).parameters.items()
            for option in (options[name].values() if name in options else [parameter])
        ]
        wrapped.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapped.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return wrapped

    return decorate


def key_values(items: list[str] | None) -> dict[str, Any]:
    """Read NAME=VALUE options. A value is JSON if it parses as JSON, and text otherwise."""
    values = {}
    for item in items or []:
        name, equals, text = item.partition("=")
        if not equals:
            raise InputError(f"The option {item!r} has no value; write it as NAME=VALUE.")
        try:
            values[name.strip()] = json.loads(text)
        except ValueError:
            values[name.strip()] = text
    return values


def linker_group(
    linker: Annotated[
        str | None, Option(help="A name from `fdrbench plugins`, or module:function. [default: fs]")
    ] = None,
    linker_option: Annotated[list[str] | None, Option(help="NAME=VALUE for the linker. Repeat for more.")] = None,
    one_to_one: Annotated[
        bool | None,
        Option("--one-to-one/--many-to-many", help="Keep one link per record. [default: on for built-in linkers]"),
    ] = None,
    many_to_one: ManyToOne = False,
    one_to_many: OneToMany = False,
    time_limit: Annotated[float | None, Option(help="Seconds allowed for each call of a plugin.")] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same result. [default: 0]")] = None,
) -> dict[str, Any]:
    """The linker's arguments of `estimate` and `link`, where the user gave them."""
    options = key_values(linker_option) or None
    given = _given(linker=linker, linker_options=options, one_to_one=one_to_one, time_limit=time_limit, seed=seed)
    return given | assignment_group(None, many_to_one, one_to_many)


def assignment_group(
    one_to_one: Annotated[
        bool | None, Option("--one-to-one/--many-to-many", help="Keep one link per record. [default: off]")
    ] = None,
    many_to_one: ManyToOne = False,
    one_to_many: OneToMany = False,
) -> dict[str, Any]:
    """The argument `assignment`, if the user asked for one."""
    flags = {"one-to-one": one_to_one, "many-to-one": many_to_one, "one-to-many": one_to_many}
    chosen = [name for name, given in flags.items() if given]
    if len(chosen) > 1:
        raise InputError(f"Give only one of --{' and --'.join(chosen)}.")
    return {"assignment": chosen[0]} if chosen else {}


def decoy_group(
    synthesiser: Annotated[str, Option(help="A name from `fdrbench plugins`, or module:function.")] = "cart",
    synthesiser_option: Annotated[list[str] | None, Option(help="NAME=VALUE for the synthesiser.")] = None,
    repeats: Annotated[int | None, Option(help="Linkages with fresh decoys. [default: as needed, up to 10]")] = None,
    decoy_ratio: Annotated[float, Option(help="Decoys per record of the larger file.")] = 0.10,
) -> dict[str, Any]:
    """The decoys' arguments of `estimate`."""
    options = key_values(synthesiser_option)
    return _given(synthesiser=synthesiser, synthesiser_options=options, repeats=repeats, decoy_ratio=decoy_ratio)


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
