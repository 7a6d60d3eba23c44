"""Joins the item ranks of two rankings."""

from pathlib import Path

import duckdb

from fairrank.sql import quote_input_path

COMPARISON_ORDER = (
    "coalesce(collection_id_after, collection_id_before), "
    "rating_rank_after nulls last, rating_rank_before nulls last, item_id"
)
_COMPARED_COLUMNS = (
    "collection_id",
    "rating_rank",
    "rating",
    "site_rank",
    "site_rating",
    "trending_rank",
    "site_trending_rank",
    "trending_score",
    "discounted_rank",
    "discounted_rating",
    "discount_factor",
    "vote_count",
    "average_score",
)


def create_comparison(session: duckdb.DuckDBPyConnection, table_name: str, after_path: Path) -> None:
    """Create a table with a row for each item of either ranking.

    The ranking before the change is in `session`. `after_path` is a Parquet copy of the other's item ranks.
    """
    column_pairs = ", ".join(
        f"ranks_{side}.{column} as {column}_{side}"
        for column in _COMPARED_COLUMNS
        for side in ("before", "after")
    )
    session.execute(
        f"""
        create table {table_name} as
        select
            item_id,
            coalesce(ranks_after.title, ranks_before.title) as title,
            case
                when ranks_before.collection_id = ranks_after.collection_id
                    then ranks_before.rating_rank - ranks_after.rating_rank
            end as rating_rank_change,
            {column_pairs}
        from fairrank__item_ranks as ranks_before
        full join read_parquet({quote_input_path(after_path)}, hive_partitioning = false) as ranks_after
            using (item_id)
        """
    )
