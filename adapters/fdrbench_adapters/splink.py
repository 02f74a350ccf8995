"""splink 4 or 5, on DuckDB or Spark."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pydantic

from fdrbench.core.arrays import Ints
from fdrbench.core.errors import InputError, PluginError
from fdrbench.core.limits import pair_limit, refuse_pairs
from fdrbench.core.links import Scale
from fdrbench.plugins.contracts import Linker, Options
from fdrbench.plugins.importing import Imported
from fdrbench.plugins.needs import missing_packages
from fdrbench.plugins.rules import WrittenRules, check_rules
from fdrbench_adapters.splink_backends import blocked_pairs, duckdb_backend, spark_backend
from fdrbench_adapters.splink_columns import check_columns, text_columns, used_columns
from fdrbench_adapters.splink_settings import (
    PRIOR,
    derived_settings,
    described,
    is_trained,
    likely_prior,
    only_where,
    train,
    users_settings,
)

_ROW = "fdrbench_row"
_PLAIN_NAME = re.compile(r"(?!source_dataset$)[\w ()-]+")
_BYTES_PER_PAIR = 40
# Below this, a probability is too small for a float.
_LEAST_WEIGHT = -1000


class SplinkOptions(Options):
    #: A SettingsCreator, a dict, a splink Linker, or the path of a JSON file. Unset, the fields decide.
    settings: Any = None
    #: A function that takes the splink Linker and trains it, or its name as module:function.
    train: Imported = None
    #: Rules such as "surname+sex" for the derived settings. By default they are chosen from the data.
    blocking: WrittenRules = ()
    term_frequencies: bool = True
    backend: Literal["duckdb", "spark"] = "duckdb"
    min_probability: float = pydantic.Field(0.01, gt=0, lt=1)
    #: The score to return. It is "weight", splink's match weight, if a threshold is no probability.
    scale: Scale = "probability"
    max_pairs: pydantic.PositiveInt | None = None


class Splink(Linker[SplinkOptions]):
    """splink, with settings derived from the fields, or your own settings or saved model."""

    options_model = SplinkOptions
    requires = ("splink>=4.0.8,<6",)
    object_option = "settings"

    @classmethod
    def fields_of(cls, options: Mapping[str, Any]) -> Sequence[str]:
        source, dialect = options.get("settings"), options.get("backend", "duckdb")
        return () if source is None else used_columns(users_settings(source, dialect), dialect)

    def reaching(self, thresholds: Sequence[float]) -> Self:
        if self.options.scale == "probability" and all(0 <= threshold <= 1 for threshold in thresholds):
            return super().reaching(thresholds)
        linker = self._with_options(scale="weight")
        return Linker.reaching(linker, [1 / (1 + 2 ** -max(min(thresholds), _LEAST_WEIGHT))])

    def check_options(self) -> None:
        options = self.options
        self.values = "cleaned" if options.settings is None else "given"
        check_rules(options.blocking, self.fields)
        if options.backend == "spark" and (problem := missing_packages(["pyspark>=4"])):
            raise PluginError(f"splink cannot run on Spark: {problem}")
        if options.train is not None and not callable(options.train):
            raise InputError("The option 'train' must be a function that takes the splink Linker.")
        # splink pastes column names into SQL unescaped. It sees only those that the user's own code may refer to.
        self._own_names = options.settings is not None or options.train is not None
        self._settings, self._description = None, dict[str, Any]()
        if options.settings is not None:
            if derived := sorted({"blocking", "term_frequencies"} & options.model_fields_set):
                raise InputError(f"The option {derived[0]!r} is for derived settings; put it in your own settings.")
            self._settings = users_settings(options.settings, options.backend)
            check_columns(self._settings, options.backend, self._names(field.name for field in self.fields).values())
            self.pairwise = is_trained(self._settings) and options.train is None
            # A splink Linker holds a database connection, which cannot be sent to a worker.
            self.options = options.model_copy(update={"settings": self._settings})

    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        return self._predict(a, b, {})

    def new_pairs(self, a: pd.DataFrame, b: pd.DataFrame, side: Literal["a", "b"], rows: Ints) -> pd.DataFrame:
        # splink gets both files whole, since it takes its term frequencies from them.
        return self._predict(a, b, {side: rows})

    def _predict(self, a: pd.DataFrame, b: pd.DataFrame, new: Mapping[str, Ints]) -> pd.DataFrame:
        """Where a file has `new` rows, only their pairs are scored."""
        options, columns = self.options, self._names(dict.fromkeys([*a, *b]))
        texts: dict[str, str | None] = {}
        if self._settings is not None and options.backend == "duckdb":  # Spark casts to text by itself.
            texts = text_columns(self._settings, a.dtypes.rename(columns))
        settings = self._settings or derived_settings(
            a, b, self.fields, columns, options.blocking, options.term_frequencies, options.backend
        )
        # A user who trains the model gets splink's own prior, as they would without fdrbench.
        own_prior = self._settings is not None and (options.train is not None or PRIOR in settings)
        settings = {
            **({} if own_prior else {PRIOR: likely_prior(a, b)}),
            **settings,
            "link_type": "link_only",
            "unique_id_column_name": _ROW,
            "source_dataset_column_name": "source_dataset",
            "additional_columns_to_retain": [],
            "retain_matching_columns": False,
            "retain_intermediate_calculation_columns": False,
        }
        for side in new:
            settings = only_where(settings, f"{'l' if side == 'a' else 'r'}.{_ROW} < 0")
        with spark_backend() if options.backend == "spark" else duckdb_backend() as linker_of:
            # splink's left table is the one whose name sorts first.
            tables = {
                name: _table(frame.rename(columns=columns), texts, new.get(name, np.zeros(0, int)))
                for name, frame in (("a", a), ("b", b))
            }
            linker = linker_of(tables, settings)
            if options.backend == "duckdb" and not new:
                self._refuse_too_many(linker, settings, list(tables.values()))
            if options.train is not None:
                options.train(linker)
            elif not is_trained(settings):
                train(linker, settings, self.seed)
            scored = linker.inference.predict(options.min_probability).as_pandas_dataframe()
            self._description = described(linker.misc.save_model_to_json(), columns)
        names = {f"{_ROW}_l": "a_row", f"{_ROW}_r": "b_row", f"match_{options.scale}": options.scale}
        for name in list(names)[:2]:
            scored[name] = np.maximum(scored[name], ~scored[name])
        # Threads add numbers up in varying order, and the last digits would otherwise break ties.
        return scored[list(names)].rename(columns=names).round(12).sort_values(["a_row", "b_row"], ignore_index=True)

    def describe(self) -> dict[str, Any]:
        return self._description

    def _names(self, columns: Iterable[str]) -> dict[str, str]:
        """What splink calls each column."""
        return {
            name: name if self._own_names and _PLAIN_NAME.fullmatch(name) else f"field_{k}"
            for k, name in enumerate(columns)
        }

    def _refuse_too_many(self, linker: Any, settings: dict[str, Any], tables: list[pa.Table]) -> None:
        limit, pairs = pair_limit(_BYTES_PER_PAIR, self.options.max_pairs), len(tables[0]) * len(tables[1])
        if pairs > limit and settings.get("blocking_rules_to_generate_predictions"):
            pairs = blocked_pairs(linker, settings, tables)
        refuse_pairs("splink", pairs, limit, "block on more fields, use backend=spark")


def _are_days(values: pd.Series) -> bool:
    """Whether these are dates with no time of day. A partial date has only seconds."""
    return values.dtype.kind == "M" and not (values.dt.hour + values.dt.minute > 0).any()


def _table(frame: pd.DataFrame, texts: dict[str, str | None], new: Ints) -> pa.Table:
    """The ids are row numbers, with their bits inverted for `new` rows."""
    ids = np.arange(len(frame))
    ids[new] = ~new
    arrays = {_ROW: pa.array(ids)}
    for name in frame:
        values = frame[name].dt.strftime(form) if (form := texts.get(name)) else frame[name]
        # Whole numbers with gaps are floats, whose text would have an exponent.
        whole = name in texts and values.dtype.kind == "f"
        arrays[name] = pa.array(values.convert_dtypes() if whole else values, from_pandas=True)
        if name in texts or _are_days(values):
            arrays[name] = arrays[name].cast(pa.string() if name in texts else pa.date32())
    return pa.table(arrays)
