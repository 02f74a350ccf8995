"""The databases that splink runs on. Each yields a function that registers a table, and leaves no records behind."""

import atexit
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

Register = Callable[[pa.Table, str], Any]


@contextmanager
def duckdb_backend() -> Iterator[Register]:
    """An in-memory database that spills to a private folder. DuckDB's own choice is the current one."""
    import duckdb
    from splink import DuckDBAPI

    with (
        tempfile.TemporaryDirectory(prefix="fdrbench-") as folder,
        duckdb.connect(config={"temp_directory": folder}) as connection,
    ):
        api = DuckDBAPI(connection)
        yield lambda table, name: api.register(table, dataset_display_name=name)


@contextmanager
def spark_backend() -> Iterator[Register]:
    """The user's active Spark session, or else a local one."""
    from pyspark.sql import SparkSession
    from splink import SparkAPI

    # A session of our own, on the same cluster, keeps our views and functions apart from the user's.
    session = (SparkSession.getActiveSession() or _local_session()).newSession()
    api = SparkAPI(spark_session=session, break_lineage_method="persist")
    try:
        yield lambda table, name: api.register(table, dataset_display_name=name)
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
