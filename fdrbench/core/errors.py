"""Every error that fdrbench raises on purpose. A message states the problem and the fix."""

from collections.abc import Sequence


class FdrbenchError(Exception):
    """Base class of fdrbench's errors.

    Examples
    --------
    >>> import fdrbench
    >>> issubclass(fdrbench.InputError, fdrbench.FdrbenchError)
    True
    """

    exit_code = 2


class InputError(FdrbenchError):
    """The files, fields or settings cannot be used as they are.

    Examples
    --------
    >>> import fdrbench
    >>> fdrbench.link("a.csv", "b.csv", "sex,sex")
    Traceback (most recent call last):
    fdrbench.core.errors.InputError: Field 'sex' is listed twice; keep one.
    """


class PluginError(FdrbenchError):
    """A linker or a synthesiser failed, or returned something that breaks its contract.

    Examples
    --------
    >>> import fdrbench
    >>> fdrbench.PluginError.exit_code
    3
    """

    exit_code = 3


def raise_together(problems: Sequence[str]) -> None:
    """Report all input problems at once, so that users need not find them one run at a time."""
    if problems:
        raise InputError("\n".join(problems))
