"""The databases that splink runs on. Each yields a function that makes a linker, and leaves no records behind."""

import atexit
import logging
import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from typing import Any

import pyarrow as pa

from fdrbench.core.arrays import sample_rows

MakeLinker = Callable[[dict[str, pa.Table], dict[str, Any]], Any]
_RECORDS_TO_COUNT = 5000


def is_splink_4() -> bool:
    return version("splink").startswith("4.")


def blocked_pairs(linker: Any, settings: dict[str, Any], tables: list[pa.Table]) -> int:
    """About how many pairs pass the blocking rules, from a sample of the records."""
    import splink.blocking_analysis

    share = min(1, _RECORDS_TO_COUNT / (len(tables[0]) * len(tables[1])) ** 0.5)
    if is_splink_4():
        counts = splink.blocking_analysis.cumulative_comparisons_to_be_scored_from_blocking_rules_data(
            table_or_tables=[table.take(sample_rows(len(table), round(share * len(table)))) for table in tables],
            blocking_rules=settings["blocking_rules_to_generate_predictions"],
            link_type="link_only",
            db_api=splink.DuckDBAPI(),
            unique_id_column_name=settings["unique_id_column_name"],
        )
        return int(counts["row_count"].sum() / share**2)
    # splink warns when a rule has few sampled pairs, but such a rule is far from the limit.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        counts = linker.blocking_analysis.count_comparisons_from_blocking_rules(record_sample_proportion=share)
    return int(counts[-1]["cumulative_comparison_count"])


def _linker(api: Any, tables: dict[str, pa.Table], settings: dict[str, Any]) -> Any:
    from splink import Linker

    if is_splink_4():
        logging.getLogger("splink").setLevel(logging.ERROR)
        frames = [
            table if api.sql_dialect.sql_dialect_str == "duckdb" else table.to_pandas() for table in tables.values()
        ]
        return Linker(frames, settings, api, set_up_basic_logging=False, input_table_aliases=list(tables))
    registered = [api.register(table, dataset_display_name=name) for name, table in tables.items()]
    return Linker(registered, settings, log_level=logging.ERROR)


@contextmanager
def duckdb_backend() -> Iterator[MakeLinker]:
    """An in-memory database that spills to a private folder. DuckDB's own choice is the current one."""
    import duckdb
    from splink import DuckDBAPI

    with (
        tempfile.TemporaryDirectory(prefix="fdrbench-") as folder,
        duckdb.connect(config={"temp_directory": folder}) as connection,
    ):
        api = DuckDBAPI(connection)
        yield partial(_linker, api)


@contextmanager
def spark_backend() -> Iterator[MakeLinker]:
    """The user's active Spark session, or else a local one."""
    from pyspark.sql import SparkSession
    from splink import SparkAPI

    # A session of our own, on the same cluster, keeps our views and functions apart from the user's.
    session = (SparkSession.getActiveSession() or _local_session()).newSession()
    api = SparkAPI(spark_session=session, break_lineage_method="persist")
    try:
        yield partial(_linker, api)
    finally:
        for view in session.catalog.listTables():
            if view.isTemporary:
                session.catalog.dropTempView(view.name)


def _local_session() -> Any:
    from pyspark.sql import SparkSession
    from splink.backends.spark import similarity_jar_location

    folder = tempfile.mkdtemp(prefix="fdrbench-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    settings = {
        "spark.jars": similarity_jar_location(),
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.local.dir": folder,
        "spark.sql.warehouse.dir": folder,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
        "spark.sql.shuffle.partitions": "4",
    }
    return SparkSession.builder.config(map=settings).getOrCreate()
