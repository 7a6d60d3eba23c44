"""Opens the marts that a command displays: published, built by dbt, or ranked on demand."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from fairrank.api import Ranking
from fairrank.cli import terminal
from fairrank.config import Config
from fairrank.errors import UsageError
from fairrank.inputs.source import Input


def build_ranking(config: Config) -> Ranking:
    with terminal.show_progress("Ranking"):
        return Ranking(config)


def get_ranking_path(config: Config) -> Path | None:
    """The path of the votes may instead be a published directory or a DuckDB file."""
    path = config.inputs["votes"].path
    return path if path and (path.is_dir() or path.suffix == ".duckdb") else None


@contextmanager
def open_marts(config: Config, marts: Collection[str], schema: str | None) -> Iterator[DuckDBPyConnection]:
    from fairrank.publish.reader import open_published_ranking

    path = get_ranking_path(config)
    if schema and (not path or path.is_dir()):
        raise UsageError("schema_without_database", "--schema applies only to a .duckdb file. Remove it.")
    if path:
        if config != Config({"votes": Input("votes", path)}):
            raise UsageError(
                "options_on_built_ranking",
                "{path} is already ranked, so it takes no inputs or settings.",
                path=path,
            )
        with open_published_ranking(path, schema) as database:
            yield database
    else:
        with build_ranking(config) as ranking:
            yield ranking.database(marts)
