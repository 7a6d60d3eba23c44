"""Queries the marts for the values that explanations use."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from fairrank.database import fetch_rows

Row = dict[str, Any]

ITEM_ID_FILTER = "item_id in (select unnest(?::text[]))"
EXPLAIN_MARTS = (
    "fairrank__alert_votes",
    "fairrank__alerts",
    "fairrank__collection_averages",
    "fairrank__item_explanations",
    "fairrank__item_ranks",
    "fairrank__run_summary",
    "fairrank__segment_ranks",
)


def fetch_run_summary(database: DuckDBPyConnection) -> Row:
    (summary,) = fetch_rows(database, "from fairrank__run_summary")
    return summary | {"settings": json.loads(summary["settings"])}


def fetch_explanations(database: DuckDBPyConnection, item_ids: Sequence[str]) -> dict[str, Row]:
    """Return the input of `build_steps_by_rank` by item id. Decimals become floats, and null effects 0."""
    rows = fetch_rows(
        database,
        f"""
        with items as (
            select
                explanations.* exclude (discounted_rating),
                ranks.discounted_rating, ranks.site_rating, ranks.site_rating_low, ranks.site_rank,
                ranks.trending_score, ranks.trending_rank, ranks.site_trending_rank, ranks.is_listed,
                epoch(ranks.as_of - ranks.created_at) / 86400 as days_since_created,
                epoch(ranks.as_of - ranks.updated_at) / 86400 as days_since_updated,
                collections.rating_floor,
                if(explanations.method = 'guarded', collections.guarded_prior_mean, collections.prior_mean)
                    as collection_prior_mean,
                (select count(*) > 1 from fairrank__collection_averages) as has_collections,
                (select (settings ->> 'rank_by') = 'rating_low' from fairrank__run_summary)
                    as ranks_by_lower_bound,
                (select (settings ->> 'trending_half_life_days')::double from fairrank__run_summary)
                    as trending_half_life_days
            from fairrank__item_explanations as explanations
            inner join fairrank__item_ranks as ranks on explanations.item_id = ranks.item_id
            inner join fairrank__collection_averages as collections
                on ranks.collection_id = collections.collection_id
            where explanations.{ITEM_ID_FILTER}
        )
        select
            columns(lambda name: not regexp_matches(name, '_effect$|^rating$|^starting_score$')),
            rating::double as rating,
            starting_score::double as starting_score,
            coalesce(columns('.*_effect$')::double, 0)
        from items
        """,
        [item_ids],
    )
    return {row["item_id"]: row for row in rows}


def fetch_rows_by_item(
    database: DuckDBPyConnection, query: str, item_ids: Sequence[str]
) -> dict[str, list[Row]]:
    """Group the rows of `query`, which must contain ITEM_ID_FILTER, by item id."""
    rows_by_item = defaultdict(list)
    for row in fetch_rows(database, query, [item_ids]):
        rows_by_item[row["item_id"]].append(row)
    return dict(rows_by_item)
