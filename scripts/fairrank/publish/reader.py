"""Opens an existing ranking: a publication directory, or a DuckDB file that refresh or dbt wrote."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path

import duckdb

from fairrank.database import open_database
from fairrank.errors import FairrankError
from fairrank.formatting import quote_value, summarize_exception
from fairrank.log import emit_warning
from fairrank.publish.directory import PublicationDirectory
from fairrank.publish.storage import SUMMARY_TABLE, VALIDATED_BUILD_TABLE, attach_marts, list_parquet_tables
from fairrank.publish.upgrade import upgrade_tables
from fairrank.runner.plan import MART_PREFIX
from fairrank.sql import quote_identifier

# It depends on the ranks, so its presence implies theirs.
_REQUIRED_MART = "fairrank__item_explanations"


@contextmanager
def open_published_ranking(path: Path, schema: str | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
    """Yield a connection with a read-only view of each mart, upgraded to the current schema."""
    if not path.exists():
        raise FairrankError("ranking_not_found", "there is no file or directory {path}.", path=path)
    if not path.is_dir() and not _is_duckdb_file(path):
        raise FairrankError("invalid_database", "{path} is not a DuckDB database.", path=path)
    with (
        tempfile.TemporaryDirectory(prefix="fairrank-") as spill_directory,
        open_database(None, Path(spill_directory)) as database,
        # In a directory, read the Parquet files, because no client can lock them.
        nullcontext(list_parquet_tables(PublicationDirectory(path).get_current_version()))
        if path.is_dir()
        else attach_marts(database, path, schema) as stored_tables,
    ):
        if VALIDATED_BUILD_TABLE in stored_tables:
            _assert_build_finished(database, stored_tables, path)
        if _REQUIRED_MART not in stored_tables:
            raise FairrankError(
                "no_ranking",
                "{path} holds no ranking{location}. "
                "Pass a votes file, or the output of refresh or dbt build.",
                path=path,
                location=f" in the schema {quote_value(schema)}" if schema else "",
            )
        _create_views(database, stored_tables, allow_unreadable=not path.is_dir())
        # An empty fairrank__alerts would otherwise mean that the checks ran and found nothing.
        database.execute("set variable is_audit_disabled = ?", ["fairrank__alerts" not in stored_tables])
        yield database


def _is_duckdb_file(path: Path) -> bool:
    """Check the magic bytes, because DuckDB would also attach a CSV or Parquet file."""
    with path.open("rb") as file:
        return file.read(12).endswith(b"DUCK")


def _assert_build_finished(
    database: duckdb.DuckDBPyConnection, stored_tables: Mapping[str, str], path: Path
) -> None:
    """dbt writes the validated build before every mart, and the summary after them all."""
    tables = upgrade_tables(stored_tables)
    query = f"""
        from {tables[VALIDATED_BUILD_TABLE]}
        join {tables[SUMMARY_TABLE]} on started_at = recorded_at
        where not is_partial_input and not exists (
            from {tables["fairrank__item_ranks"]} as ranks where ranks.as_of is distinct from discounted_at
        )
    """
    if not database.execute(query).fetchall():
        raise FairrankError(
            "unfinished_build",
            "the last dbt build of {path} did not finish, omitted a mart, or ran with --empty or --sample, "
            "so its marts are not one whole ranking. Run a whole `dbt build`.",
            path=path,
        )


def _create_views(
    database: duckdb.DuckDBPyConnection, stored_tables: Mapping[str, str], allow_unreadable: bool
) -> None:
    """With `allow_unreadable`, a stored view over an input file that has since moved becomes empty."""
    errors = {}
    for name, table in upgrade_tables(stored_tables).items():
        if not name.startswith(MART_PREFIX):
            continue
        try:
            database.execute(f"create view {quote_identifier(name)} as from {table}")
        except duckdb.Error as error:
            if not allow_unreadable:
                raise
            errors[name] = summarize_exception(error)
            database.execute(f"create view {quote_identifier(name)} as from {upgrade_tables({})[name]}")
    if errors:
        emit_warning(
            f"some details are omitted, because {', '.join(errors)} cannot be read: "
            f"{next(iter(errors.values()))}"
        )
