"""Describes an item's rating in each segment of its votes, such as a criterion or a country."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from fairrank.explain.labels import format_count
from fairrank.explain.marts import ITEM_ID_FILTER, Row, fetch_rows_by_item
from fairrank.formatting import format_score, quote_value

_MAX_LISTED_SEGMENTS = 12


def fetch_segment_sentences(database: DuckDBPyConnection, item_ids: Sequence[str]) -> dict[str, list[str]]:
    query = f"from fairrank__segment_ranks where {ITEM_ID_FILTER} order by vote_count desc, segment"
    rows_by_item = fetch_rows_by_item(database, query, item_ids)
    return {item_id: _describe_segments(rows) for item_id, rows in rows_by_item.items()}


def _describe_segments(rows: list[Row]) -> list[str]:
    sentences = ["A member who votes in several segments has one vote overall, the mean of theirs."]
    for row in rows[:_MAX_LISTED_SEGMENTS]:
        rank = f", number {row['segment_rank']:,}" if row["segment_rank"] else ""
        votes = format_count(row["vote_count"], "vote")
        sentences.append(
            f"{quote_value(row['segment'])}: rated {format_score(row['rating'])} from {votes}{rank}."
        )
    if len(rows) > _MAX_LISTED_SEGMENTS:
        sentences.append(f"fairrank__segment_ranks has all {len(rows):,}.")
    return sentences
