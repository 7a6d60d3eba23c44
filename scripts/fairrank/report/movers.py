"""Queries how each item moved since the previous ranking."""

from duckdb import DuckDBPyConnection

from fairrank.explain.marts import Row
from fairrank.explain.movement import HISTORY_RANK_COLUMNS, describe_move, fetch_rank_changes


def fetch_previous_ranks(database: DuckDBPyConnection) -> dict[str, Row]:
    """Return by item id the previous ranks, and the `descriptions` of its moves, both by rank column."""
    return {
        item_id: {
            "descriptions": {column: describe_move(change, column) for column in HISTORY_RANK_COLUMNS},
            **{column: change[f"previous_{column}"] for column in HISTORY_RANK_COLUMNS},
        }
        for item_id, change in fetch_rank_changes(database).items()
    }
