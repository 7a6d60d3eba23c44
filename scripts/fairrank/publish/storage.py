"""Names the stored tables, and lists those of a Parquet directory or a DuckDB file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from fairrank.errors import FairrankError
from fairrank.runner.plan import MART_PREFIX
from fairrank.sql import quote_identifier, quote_input_path, quote_literal

HISTORY_TABLE = "fairrank__rank_history"
INPUT_METRICS_TABLE = "int_fairrank__input_sizes"
PUBLICATION_TABLE = "fairrank__publication"
SUMMARY_TABLE = "fairrank__run_summary"
VALIDATED_BUILD_TABLE = "int_fairrank__validated_build"

DATABASE_FILE = "fairrank.duckdb"
WAL_SUFFIX = ".duckdb.wal"
# It is replaced atomically with the marts' Parquet files. The name keeps it out of their readers' globs.
INPUT_METRICS_FILE = ".input_sizes"
MART_FILE_PATTERN = f"{MART_PREFIX}*.parquet"

ATTACHED_CATALOG = "stored"


def get_parquet_path(directory: Path, table_name: str) -> Path:
    return directory / (INPUT_METRICS_FILE if table_name == INPUT_METRICS_TABLE else f"{table_name}.parquet")


def build_parquet_scan(directory: Path, table_name: str) -> str:
    path = get_parquet_path(directory, table_name)
    return f"read_parquet({quote_input_path(path)}, hive_partitioning = false)"


def list_parquet_tables(directory: Path) -> dict[str, str]:
    """Map the name of each table in `directory` to a SQL table expression."""
    names = [path.stem for path in directory.glob(MART_FILE_PATTERN)]
    if (directory / INPUT_METRICS_FILE).exists():
        names.append(INPUT_METRICS_TABLE)
    return {name: build_parquet_scan(directory, name) for name in names}


@contextmanager
def attach_marts(database: DuckDBPyConnection, path: Path, schema: str | None) -> Iterator[dict[str, str]]:
    """Attach the DuckDB file `path` read-only, and yield a SQL table expression for each mart in `schema`.

    The validated build and the input metrics, which only dbt stores there, are included.
    """
    database.execute(f"attach {quote_literal(path)} as {ATTACHED_CATALOG} (read_only)")
    try:
        tables = list_attached_tables(database)
        schema = schema or _select_schema(path, {key for key, name in tables if name.startswith(MART_PREFIX)})
        yield {
            name: f"{ATTACHED_CATALOG}.{quote_identifier(schema)}.{quote_identifier(name)}"
            for table_schema, name in tables
            if table_schema == schema
            and (name.startswith(MART_PREFIX) or name in (VALIDATED_BUILD_TABLE, INPUT_METRICS_TABLE))
        }
    finally:
        database.execute(f"detach {ATTACHED_CATALOG}")


def _select_schema(path: Path, schemas: set[str]) -> str:
    """Of the `schemas` that have marts, return `main` or else the only one."""
    if len(schemas) > 1 and "main" not in schemas:
        raise FairrankError(
            "ambiguous_schema",
            "{path} has a ranking in each of the schemas {schemas}. Select one with --schema.",
            path=path,
            schemas=sorted(schemas),
        )
    return schemas.pop() if len(schemas) == 1 else "main"


def list_attached_tables(database: DuckDBPyConnection) -> list[tuple[str, str]]:
    """Return the schema and name of each table and view in the file that `attach_marts` attached."""
    query = "select table_schema, table_name from information_schema.tables where table_catalog = ?"
    return database.execute(query, [ATTACHED_CATALOG]).fetchall()
