"""Opens and queries DuckDB connections."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb

from fairrank.errors import FairrankError
from fairrank.sql import quote_literal

# DuckDB draws a progress bar in notebooks. The setting is per session.
_DISABLE_PROGRESS_BAR = "set enable_progress_bar = false"


def open_database(
    path: Path | None, spill_directory: Path, read_only: bool = False
) -> duckdb.DuckDBPyConnection:
    """Connect to `path`, or to an in-memory database, in UTC and with FAIRRANK_MEMORY_LIMIT applied."""
    database = duckdb.connect(path or ":memory:", read_only=read_only)
    database.execute(f"set global timezone = 'UTC'; set temp_directory = {quote_literal(spill_directory)}")
    database.execute(_DISABLE_PROGRESS_BAR)
    if limit := os.environ.get("FAIRRANK_MEMORY_LIMIT"):
        try:
            database.execute(f"set memory_limit = {quote_literal(limit)}")
        except duckdb.ParserException as error:
            database.close()
            raise FairrankError(
                "invalid_memory_limit",
                "FAIRRANK_MEMORY_LIMIT is {limit!q}, but must be a size such as 2GB.",
                limit=limit,
            ) from error
    return database


def open_session(database: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Return a new connection to `database`, with its own settings and temporary tables."""
    return database.cursor().execute(_DISABLE_PROGRESS_BAR)


def fetch_rows(
    database: duckdb.DuckDBPyConnection, query: str, parameters: Sequence[object] | Mapping[str, object] = ()
) -> list[dict[str, Any]]:
    result = database.execute(query, parameters)
    column_names = [column[0] for column in result.description]
    return [dict(zip(column_names, row, strict=True)) for row in result.fetchall()]
