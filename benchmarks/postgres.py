"""Loads the inputs and runs the baseline on the PostgreSQL server that the PG variables specify."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from fairrank.sql import quote_literal

from benchmarks.runners import SCHEMA, Measurement, measure_command
from benchmarks.sites import INPUTS, find_input_files

_INPUT_SCHEMA = f"{SCHEMA}_inputs"


def run_psql(*arguments: str, **environment: str) -> Measurement:
    if "PGPORT" not in os.environ:
        raise SystemExit("Set PGPORT and the other PG variables, or run under `pg_virtualenv -t`.")
    return measure_command("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", *arguments, **environment)


def execute_statements(*statements: str) -> None:
    run_psql(*(f"--command={statement}" for statement in statements))


@contextmanager
def create_temporary_schema(name: str) -> Iterator[None]:
    execute_statements(f"create schema {name}")
    try:
        yield
    finally:
        execute_statements(f"drop schema {name} cascade")


@contextmanager
def load_inputs(data_directory: Path) -> Iterator[dict[str, str]]:
    """Copy the Parquet inputs to a temporary schema, and yield each one's table name."""
    tables = {name: f"{_INPUT_SCHEMA}.{name}" for name in INPUTS}
    csv_path = str(data_directory / "rows.csv")
    with create_temporary_schema(_INPUT_SCHEMA):
        for name, path in find_input_files(data_directory).items():
            rows = duckdb.read_parquet(path)
            rows.write_csv(csv_path)
            columns = ", ".join(map("{} {}".format, rows.columns, rows.types)).replace("DOUBLE", "float8")
            execute_statements(
                f"create table {tables[name]} ({columns})",
                f"\\copy {tables[name]} from {quote_literal(csv_path)} csv header",
                f"vacuum analyze {tables[name]}",
            )
        yield tables


def run_plain_sql(baselines_directory: Path) -> Measurement:
    """Run the baseline's SQL on the tables of `load_inputs`."""
    script_path = baselines_directory / "plain_postgres.sql"
    with create_temporary_schema(SCHEMA):
        return run_psql(f"--file={script_path}", PGOPTIONS=f"-c search_path={SCHEMA},{_INPUT_SCHEMA}")
