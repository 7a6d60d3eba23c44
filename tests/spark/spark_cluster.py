"""A temporary Spark cluster, and the Spark implementation of the harness's project and warehouse."""

import os
import shutil
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import harness
import pytest

SPARK_MARKS = [
    pytest.mark.spark,
    pytest.mark.skipif(not find_spec("pyspark"), reason="pyspark is not installed; run make test-spark"),
]


@contextmanager
def run_cluster(directory):
    """Run the cluster of spark-defaults.conf with its files in `directory`. dbt reuses the session."""
    import pyspark
    from pyspark.sql import SparkSession

    spark_home = Path(pyspark.__file__).parent
    (directory / "events").mkdir()
    env = {
        "SPARK_HOME": str(spark_home),
        "SPARK_CONF_DIR": str(Path(__file__).parent),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
    }
    options = {
        "spark.sql.warehouse.dir": str(directory / "warehouse"),
        "spark.driver.extraJavaOptions": f"-Dderby.system.home={directory} -Dderby.system.durability=test",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": str(directory / "events"),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    with mock.patch.dict(os.environ, env):
        session = SparkSession.builder.config(map=options).enableHiveSupport().getOrCreate()
    executor_logs = spark_home / "work" / session.sparkContext.applicationId
    try:
        yield session
    finally:
        session.stop()
        shutil.rmtree(executor_logs, ignore_errors=True)


class Project(harness.Project):
    """Builds in a dedicated schema. Also acts as the warehouse, because the session is the connection."""

    target = "spark"

    def __init__(self, root, session, directory, schema):
        self.session, self.schema = session, schema
        self.env = {"FAIRRANK_SCHEMA": schema}
        super().__init__(root, self, directory)

    def write_input(self, name, rows, input_format="table"):
        return self.attach_parquet(name, super().write_input(name, rows, "parquet"))

    def attach_parquet(self, name, path):
        """Register the Parquet file `path` as the source table of input `name`, and return the var value."""
        self.run_query("create schema if not exists raw")
        self.run_query(f"drop table if exists raw.{name}")
        self.run_query(f"create table raw.{name} using parquet location '{path}'")
        return f"{{{{ source('raw', '{name}') }}}}"

    def run_query(self, sql):
        return [row.asDict() for row in self.session.sql(sql).collect()]

    def get_mart_dataframe(self, name):
        return self.session.table(f"{self.schema}.fairrank__{name}").drop("recorded_key")

    def read_marts(self):
        return LazyMarts(self)


class LazyMarts(dict):
    """Loads each mart on first access, because each read runs a Spark job."""

    def __init__(self, project):
        self.project = project

    def __contains__(self, name):
        return True

    def __missing__(self, name):
        rows = [row.asDict() for row in self.project.get_mart_dataframe(name).collect()]
        return self.setdefault(name, sorted(rows, key=repr))
