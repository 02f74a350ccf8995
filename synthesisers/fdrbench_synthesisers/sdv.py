"""Synthesisers of the Synthetic Data Vault."""

import warnings
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import signature
from typing import Any, Literal

import numpy as np
import pandas as pd
import pydantic

from fdrbench.core.errors import InputError
from fdrbench.core.fields import Field
from fdrbench.core.limits import pair_limit
from fdrbench.core.seeds import generator
from fdrbench.plugins.contracts import Options, Sample, Synthesiser
from fdrbench.plugins.importing import import_object
from fdrbench.plugins.randomness import global_seed

_TABLE = "records"
_BYTES_PER_CELL = 20


class _Vault[OptionsT: Options](Synthesiser[OptionsT]):
    requires = ("sdv>=2,<3",)

    @abstractmethod
    def _build(self, metadata: Any) -> Any:
        """An unfitted sdv synthesiser."""

    def _table_name(self) -> str:
        return _TABLE

    def _sdtype(self, field: Field, values: pd.Series) -> str:
        """For the sdtypes that it detects by name, such as first_name, sdv would invent values with Faker."""
        return {"number": "numerical", "date": "datetime"}.get(field.kind, "categorical")

    def fit(self, records: pd.DataFrame) -> None:
        from sdv.metadata import Metadata

        table, rng = records.copy(), generator(self.seed)
        sdtypes = {field.name: self._sdtype(field, records[field.name]) for field in self.fields}
        self._known = {name: records[name].dropna() for name, sdtype in sdtypes.items() if sdtype != "categorical"}
        for name, values in records.items():
            # CTGAN fails on missing numbers, so a flag stands for the gaps, and other values fill them.
            if values.dtype.kind != "O" and (gaps := values.isna()).any():
                table.loc[gaps, name] = rng.choice(values.dropna().to_numpy(), gaps.sum())
                table[_flag(name)], sdtypes[_flag(name)] = np.where(gaps, "yes", "no"), "categorical"
        columns = {name: {"sdtype": sdtype} for name, sdtype in sdtypes.items()}
        with _seeded(self.seed):
            self._model = self._build(Metadata.load_from_dict({"tables": {self._table_name(): {"columns": columns}}}))
            if hasattr(self._model, "epochs"):
                _refuse_wide(table[[name for name, sdtype in sdtypes.items() if sdtype == "categorical"]])
            self._model.fit({self._table_name(): table})

    def sample(self, size: int, rng: np.random.Generator) -> Sample:
        seed = int(rng.integers(2**31))
        with _seeded(seed):
            # sdv has no public way to seed a sample, and by default it always starts from the same seed.
            self._model.reset_sampling()
            self._model._set_random_state(seed)
            drawn = self._model.sample(num_rows=size)[self._table_name()]
        for name, known in self._known.items():
            # The nearest real value has the file's form: whole years, whole days, the same decimals.
            values = pd.Index(known.unique()).sort_values()
            drawn[name] = values[values.get_indexer(drawn[name].astype(values.dtype), method="nearest")]
        for field in self.fields:
            if _flag(field.name) in drawn:
                drawn[field.name] = drawn[field.name].mask(drawn[_flag(field.name)] == "yes")
        return Sample(drawn[[field.name for field in self.fields]])


class CtganOptions(Options):
    epochs: pydantic.PositiveInt = 300
    batch_size: int = pydantic.Field(500, gt=0, multiple_of=10)


class Ctgan(_Vault[CtganOptions]):
    """sdv's CTGAN, a neural network. Slow, above all on names."""

    options_model = CtganOptions

    def _build(self, metadata: Any) -> Any:
        from sdv.single_table import CTGANSynthesizer

        return CTGANSynthesizer(metadata, **dict(self.options))


class CopulaOptions(Options):
    default_distribution: Literal["norm", "beta", "truncnorm", "uniform", "gamma", "gaussian_kde"] = "beta"


class Copula(_Vault[CopulaOptions]):
    """sdv's Gaussian copula. It misses most dependence between categories, and so understates the FDR."""

    options_model = CopulaOptions

    def _build(self, metadata: Any) -> Any:
        from sdv.single_table import GaussianCopulaSynthesizer

        return GaussianCopulaSynthesizer(metadata, **dict(self.options))


class SdvOptions(Options):
    #: A single-table synthesiser or its class, or a class's name in sdv.single_table, or module:object.
    model: Any = "GaussianCopulaSynthesizer"
    #: Arguments of the class, over those that the object was built with.
    parameters: dict[str, Any] = pydantic.Field(default_factory=dict)


class Sdv(_Vault[SdvOptions]):
    """Any single-table sdv synthesiser. A copy, with its parameters and constraints, is fitted to the fields."""

    options_model = SdvOptions
    object_option = "model"

    def check_options(self) -> None:
        from sdv.single_table.base import BaseSingleTableSynthesizer

        model = self.options.model
        if isinstance(model, str):
            model = import_object(model if ":" in model else f"sdv.single_table:{model}")
        self._given: Any = None if isinstance(model, type) else model
        self._class: type[Any] = model if self._given is None else type(model)
        if not issubclass(self._class, BaseSingleTableSynthesizer):
            raise InputError("The option 'model' must be a single-table sdv synthesiser, such as TVAESynthesizer.")
        known = list(signature(self._class).parameters)[1:]
        if unknown := [name for name in self.options.parameters if name not in known]:
            raise InputError(f"{self._class.__name__} has no parameter {unknown[0]!r}; choose from {', '.join(known)}.")

    def _table_name(self) -> str:
        return _TABLE if self._given is None else next(iter(self._given.get_metadata().tables))

    def _sdtype(self, field: Field, values: pd.Series) -> str:
        columns = {} if self._given is None else self._given.get_metadata().tables[self._table_name()].columns
        chosen = columns.get(field.name, {}).get("sdtype")
        fitting = ("categorical", {"i": "numerical", "f": "numerical", "M": "datetime"}.get(values.dtype.kind))
        return chosen if chosen and chosen in fitting else super()._sdtype(field, values)

    def _build(self, metadata: Any) -> Any:
        if self._given is None:
            return self._class(metadata, **self.options.parameters)
        model = self._class(metadata, **self._given.get_parameters() | self.options.parameters)
        model.add_constraints(self._given.get_constraints())
        return model


def _flag(name: str) -> str:
    return f"fdrbench_missing_{name}"


def _refuse_wide(categories: pd.DataFrame) -> None:
    """The neural models give every distinct value a column of its own."""
    width = int(categories.nunique().sum())
    if len(categories) * width > pair_limit(_BYTES_PER_CELL, None):
        raise InputError(
            f"sdv's neural models would need a table of {len(categories):,} records by {width:,} values, "
            "which memory cannot hold; choose cart or arf."
        )


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """sdv draws from the global generators. Its warnings are about metadata that the user did not write."""
    import torch

    with global_seed(seed), torch.random.fork_rng(), warnings.catch_warnings(action="ignore"):
        torch.manual_seed(seed)
        yield
