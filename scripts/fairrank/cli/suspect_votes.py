"""`fairrank explain --suspect-votes`, and the options with which an alert tells a moderator to run it."""

import os
from itertools import chain
from pathlib import Path

import typer
from duckdb import DuckDBPyConnection
from rich.text import Text

from fairrank.cli import terminal
from fairrank.cli.sources import get_ranking_path
from fairrank.config import Config
from fairrank.explain.alerts import build_suspect_votes_query, fetch_alerts, set_source_options
from fairrank.explain.marts import fetch_run_summary
from fairrank.explain.search import find_item_id
from fairrank.formatting import escape_control_characters

_MAX_TABLE_WIDTH = 1_000


def record_database_path(database: DuckDBPyConnection, context: typer.Context, path: Path | str) -> None:
    schema_option = ["--schema", context.params["schema"]] if context.params["schema"] else []
    set_source_options(database, ["--database", str(path), *schema_option])


def record_source(database: DuckDBPyConnection, context: typer.Context, config: Config) -> None:
    """Store the options that open the same ranking again at any later time.

    Paths stay as they were given, so that a shared report doesn't disclose the working directory.
    """
    given = context.params
    if path := get_ranking_path(config):
        record_database_path(database, context, given["votes"] or os.path.relpath(path))
        return
    overrides = {name: given[name] for name in ("votes", "items", "members") if given[name]}
    overrides["as_of"] = fetch_run_summary(database)["as_of"].isoformat()
    assignments = [text for text in given["assignments"] or () if text.partition("=")[0] not in overrides]
    values_by_option = {
        "--config": [str(given["config_path"])] if given["config_path"] else [],
        "--column": given["columns"] or (),
        "--read": given["read_options"] or (),
        "--set": [*assignments, *(f"{name}={value}" for name, value in overrides.items())],
    }
    pairs = [(option, value) for option, values in values_by_option.items() for value in values]
    set_source_options(database, list(chain.from_iterable(pairs)))


def print_suspect_votes(database: DuckDBPyConnection, search_term: str) -> None:
    # An item whose votes are all held has an alert but no rank.
    item_id = search_term if fetch_alerts(database, [search_term]) else find_item_id(database, search_term)
    votes = database.sql(build_suspect_votes_query(item_id))
    if not (rows := votes.fetchall()):
        terminal.print_info(f"Item {item_id} has no suspect votes.")
        return
    table = terminal.create_table(*votes.columns)
    for row in rows:
        table.add_row(
            *(Text("" if value is None else escape_control_characters(str(value))) for value in row)
        )
    # A narrower table would truncate the ids, which a moderator copies.
    terminal.stdout.width = _MAX_TABLE_WIDTH
    terminal.stdout.print(table)
