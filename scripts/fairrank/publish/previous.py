"""Loads the rank history and the input metrics from the previous publication, their only storage."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from fairrank.errors import FairrankError
from fairrank.formatting import summarize_exception
from fairrank.log import emit_warning
from fairrank.publish.directory import PublicationDirectory
from fairrank.publish.storage import (
    HISTORY_TABLE,
    INPUT_METRICS_TABLE,
    PUBLICATION_TABLE,
    SUMMARY_TABLE,
    WAL_SUFFIX,
    attach_marts,
    build_parquet_scan,
    list_attached_tables,
    list_parquet_tables,
)
from fairrank.publish.upgrade import load_contracts, upgrade_tables

_LOADED_TABLES = (HISTORY_TABLE, INPUT_METRICS_TABLE, SUMMARY_TABLE)
# The models, seeds and stored test failures of a dbt build.
_DBT_TABLE_NAME = re.compile(r"fairrank_(_|demo_|invariants_)")


def assert_database_replaceable(
    database: duckdb.DuckDBPyConnection, path: Path, temporary_directory: Path
) -> None:
    """Raise if the DuckDB file `path` has a user's table or view. A missing or corrupt file has none."""
    with suppress(duckdb.Error), _open_copy(database, path, temporary_directory) as stored_tables:
        for schema, table_name in list_attached_tables(database):
            if PUBLICATION_TABLE in stored_tables:
                is_managed = schema == "main" and table_name in (*load_contracts(), PUBLICATION_TABLE)
            else:
                is_managed = bool(_DBT_TABLE_NAME.search(table_name))
            if not is_managed:
                raise FairrankError(
                    "unmanaged_table",
                    "{path} contains the table {table_name!q}, which publishing would delete. "
                    "Move it to another database, or publish to another directory.",
                    path=path,
                    table_name=table_name,
                )


def load_stored_rows(
    database: duckdb.DuckDBPyConnection, publication: PublicationDirectory, temporary_directory: Path
) -> dict[str, str]:
    """Return a query for the history, the metrics and the summary of the newest readable copy, or {}."""
    database.execute("create schema previous")
    read_errors: list[str] = []
    copies = [publication.parquet_link, publication.database_path, *publication.list_versions()]
    for path in filter(Path.exists, copies):
        try:
            with _open_copy(database, path, temporary_directory) as stored_tables:
                # A dbt database may have its history disabled, while an earlier publication has one.
                if HISTORY_TABLE not in stored_tables and (read_errors or publication.list_versions()):
                    continue
                tables = upgrade_tables(stored_tables)
                for name in _LOADED_TABLES:
                    database.execute(f"create or replace table previous.{name} as from {tables[name]}")
        except duckdb.Error as error:
            read_errors.append(summarize_exception(error))
            continue
        if read_errors:
            emit_warning(f"the history was recovered from {path}, after: {read_errors[0]}")
        return {name: f"from previous.{name}" for name in _LOADED_TABLES}
    if read_errors:
        raise FairrankError(
            "unreadable_history",
            "no copy of the history in {path} can be read ({detail}). "
            "Restore the directory from a backup, or publish to a new one.",
            path=publication.path,
            detail=read_errors[0],
        )
    return {}


@contextmanager
def _open_copy(
    database: duckdb.DuckDBPyConnection, path: Path, temporary_directory: Path
) -> Iterator[dict[str, str]]:
    """Yield the stored tables of a Parquet directory or a DuckDB file."""
    if path.is_dir():
        # Every release writes these files, so a missing one must be a read error, not an empty table.
        required_tables = {name: build_parquet_scan(path, name) for name in (HISTORY_TABLE, SUMMARY_TABLE)}
        yield required_tables | list_parquet_tables(path)
        return
    # Attach a copy, because a client that has the file open for writing holds an exclusive lock.
    for source_path in filter(Path.exists, [path, path.with_suffix(WAL_SUFFIX)]):
        shutil.copyfile(source_path, temporary_directory / source_path.name)
    with attach_marts(database, temporary_directory / path.name, "main") as stored_tables:
        yield stored_tables
