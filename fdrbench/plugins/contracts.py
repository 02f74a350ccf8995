"""Base classes for linker and synthesiser plugins."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self, cast

import numpy as np
import pandas as pd
import pydantic

from fdrbench.core.arrays import Ints
from fdrbench.core.fields import Field
from fdrbench.core.validation import validated
from fdrbench.matching.comparer import Comparer
from fdrbench.plugins.needs import missing_packages

Values = Literal["given", "typed", "cleaned"]

LinkFunction = Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame]
SampleFunction = Callable[[pd.DataFrame, int, np.random.Generator], pd.DataFrame]


class Options(pydantic.BaseModel):
    """A plugin's options. Subclass it to declare some; unknown names are refused.

    Examples
    --------
    >>> import fdrbench
    >>> class Mine(fdrbench.Options):
    ...     least: int = 3
    >>> Mine(least=4).least
    4
    """

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, arbitrary_types_allowed=True)


class Plugin[OptionsT: Options]:
    """What linkers and synthesisers share. The first line of a plugin's docstring describes it to users."""

    options_model: ClassVar[type[Options]] = Options
    #: The Python packages that the plugin needs, as pip writes them. It should import them only on use.
    requires: ClassVar[tuple[str, ...]] = ()
    #: Whether the harness always runs the plugin in a worker process, because it can crash its interpreter.
    isolated: ClassVar[bool] = False
    #: The option that takes an object of the wrapped package, when a user passes one in place of a plugin.
    object_option: ClassVar[str | None] = None

    def __init__(self, fields: Sequence[Field], options: Mapping[str, Any] | None = None, seed: int = 0) -> None:
        self.fields = tuple(fields)
        self.seed = seed
        self.options = cast(OptionsT, validated(self.options_model, options or {}, type(self).__name__))
        self.check_options()

    def check_options(self) -> None:
        """Raise InputError if the options do not suit the fields. This runs before any work starts."""

    @classmethod
    def unavailable(cls) -> str | None:
        """Why the plugin cannot run here and the command that fixes it, or None if it is ready."""
        return missing_packages(cls.requires)


class Linker[OptionsT: Options](Plugin[OptionsT], ABC):
    """A linker plugin. It is built once, then called for the decoy-free run and for each repeat.

    Parameters
    ----------
    fields : list of Field
        The linking fields.
    options : dict, optional
        Checked against `options_model`, a subclass of `Options`.
    seed : int
        The source of all its randomness.

    Examples
    --------
    >>> import fdrbench
    >>> class Join(fdrbench.Linker):
    ...     def __call__(self, a, b):
    ...         return a.reset_index(names="a_row").merge(b.reset_index(names="b_row")).assign(weight=1)
    >>> fdrbench.check_linker(Join)
    """

    #: Whether the harness keeps at most one link per record when the user does not say.
    one_to_one: bool = False
    #: What it gets. "given" is the user's own columns. "typed" has numbers and dates as such, and text as written.
    #: "cleaned" also has one spelling for each text, and no placeholders.
    values: Values = "typed"
    #: Whether it learns nothing from the files, and scores each pair on its own. Repeats then call `new_pairs`.
    pairwise: bool = False

    @classmethod
    def fields_of(cls, options: Mapping[str, Any]) -> Sequence[str]:
        """The linking fields, if these options name them."""
        return ()

    def reaching(self, thresholds: Sequence[float]) -> Self:
        """The linker, or a copy whose default `min_probability` is no higher than any of the thresholds."""
        # A threshold of 0 means every pair that the linker returns, and not every pair of records.
        least = min((threshold for threshold in thresholds if threshold > 0), default=1)
        if "min_probability" in self.options.model_fields_set or getattr(self.options, "min_probability", 0) <= least:
            return self
        return self._with_options(min_probability=least)

    def _with_options(self, **options: Any) -> Self:
        changed = copy(self)
        changed.options = self.options.model_copy(update=options)
        return changed

    @abstractmethod
    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        """Return `a_row`, `b_row` and `probability` (or `weight`, on any scale), by row position."""

    def new_pairs(self, a: pd.DataFrame, b: pd.DataFrame, side: Literal["a", "b"], rows: Ints) -> pd.DataFrame:
        """The pairs of a call that hold one of these `rows` of one file."""
        files = {"a": a, "b": b}
        files[side] = files[side].take(rows).reset_index(drop=True)
        pairs = self(*files.values())
        return pairs.assign(**{f"{side}_row": rows[pairs[f"{side}_row"].to_numpy(np.int64)]})

    def comparisons(self) -> Comparer | None:
        """The comparisons that it has made with fdrbench's own `Comparer`, which the estimator then need not repeat."""
        return None

    def describe(self) -> dict[str, Any]:
        """What the last call fitted, as JSON-ready data with no field values."""
        return {}


@dataclass(frozen=True)
class Sample:
    """What a synthesiser returns.

    Attributes
    ----------
    records : DataFrame
        The decoys.
    donors : ndarray, optional
        The row that each value came from: one column per field, and -1 where there is no donor.

    Examples
    --------
    >>> import fdrbench, pandas
    >>> fdrbench.Sample(pandas.DataFrame({"sex": [1, 2]})).donors is None
    True
    """

    records: pd.DataFrame
    donors: Ints | None = None


class Synthesiser[OptionsT: Options](Plugin[OptionsT], ABC):
    """A synthesiser plugin. It is fitted once, then sampled for each repeat.

    Parameters
    ----------
    fields : list of Field
        The linking fields.
    options : dict, optional
        Checked against `options_model`, a subclass of `Options`.
    seed : int
        The source of all its randomness.

    Examples
    --------
    >>> import fdrbench
    >>> class Resample(fdrbench.Synthesiser):
    ...     def fit(self, records):
    ...         self.records = records
    ...     def sample(self, size, rng):
    ...         return fdrbench.Sample(self.records.sample(size, replace=True, random_state=rng))
    >>> fdrbench.check_synthesiser(Resample)
    """

    @abstractmethod
    def fit(self, records: pd.DataFrame) -> None:
        """Learn the linking fields of the larger file."""

    @abstractmethod
    def sample(self, size: int, rng: np.random.Generator) -> Sample:
        """Draw `size` decoys, taking all randomness from `rng`."""


def from_donors(records: pd.DataFrame, donors: Ints) -> Sample:
    """Build decoys by taking each field's value from its donor row."""
    columns = {name: records[name].take(donors[:, k]).reset_index(drop=True) for k, name in enumerate(records)}
    return Sample(pd.DataFrame(columns), donors)
