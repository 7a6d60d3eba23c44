"""Queries the report's items: a short entry for the leaderboards, and details for the item dialog."""

from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from fairrank.database import fetch_rows
from fairrank.explain.alerts import fetch_alerts
from fairrank.explain.labels import METHOD_DESCRIPTIONS
from fairrank.explain.marts import ITEM_ID_FILTER, Row, fetch_explanations, fetch_rows_by_item
from fairrank.explain.movement import HISTORY_RANK_COLUMNS
from fairrank.explain.rivals import fetch_rival_ids
from fairrank.explain.segments import fetch_segment_sentences
from fairrank.explain.steps import build_steps_by_rank
from fairrank.formatting import format_score
from fairrank.report.histograms import BinLabels, fetch_bin_labels, fetch_histograms
from fairrank.report.movers import fetch_previous_ranks
from fairrank.report.overview import IS_LISTED, TRENDING_RANK, format_scores

DETAILS_BATCH_SIZE = 2_000


def fetch_entries(database: DuckDBPyConnection, overview: Row, limit: int) -> list[Row]:
    """Order the items by their best position on any leaderboard, among the movers or among the alerts."""
    mover_positions = " union all ".join(
        f"""
        select item_id, row_number() over (
            partition by {"" if column == "site_rank" else "collection_id,"} sign({column}_change)
            order by abs({column}_change) desc, {column}
        ) as position
        from fairrank__rank_changes where {column}_change <> 0"""
        for column in HISTORY_RANK_COLUMNS
    )
    has_collections = overview["collection_count"] > 1
    rating_columns = ["rating", "site_rating"] if has_collections else ["rating"]
    if overview["settings"]["rank_by"] == "rating_low":
        rating_columns += [f"{column}_low" for column in rating_columns]
    score_columns = [*rating_columns, "discounted_rating", "trending_score"]
    entries = fetch_rows(
        database,
        f"""
        with highlights as (
            select item_id, min(position) as position
            from (
                {mover_positions}
                union all
                select item_id, row_number() over (order by strength desc, item_id) / $collection_count
                from fairrank__alerts
            )
            group by item_id
        )
        select
            item_id as id, title, collection_id, owner_id, vote_count, average_score,
            {", ".join(score_columns)}, rating_rank, {TRENDING_RANK} as trending_rank, discounted_rank,
            if($collection_count > 1, ranks.site_rank, null) as site_rank,
            if($collection_count > 1, site_trending_rank, null) as site_trending_rank,
            if({IS_LISTED}, null, true) as is_unlisted,
            round(epoch(as_of - item_time) / 86400, 1) as age_days
        from fairrank__item_ranks as ranks
        left join highlights using (item_id)
        order by
            -- A site-wide list gets as many entries as one list of every collection together.
            least(
                ranks.site_rank / $collection_count, site_trending_rank / $collection_count,
                rating_rank, {TRENDING_RANK}, highlights.position,
                if(item_time is not null, discounted_rank, null)
            ) nulls last,
            vote_count desc,
            item_id
        limit $limit
        """,
        {"collection_count": overview["collection_count"], "limit": limit},
    )
    alerts = fetch_alerts(database, [entry["id"] for entry in entries])
    previous_ranks = fetch_previous_ranks(database)
    for entry in entries:
        entry |= format_scores(entry, score_columns)
        entry |= {"alert": alerts.get(entry["id"]), "previous": previous_ranks.get(entry["id"])}
    return entries


def fetch_held_items(database: DuckDBPyConnection, limit: int) -> list[Row]:
    """Return the items that have an alert but no rank, because all their votes are held."""
    query = "select distinct item_id from fairrank__alerts anti join fairrank__item_ranks using (item_id)"
    item_ids = [row["item_id"] for row in fetch_rows(database, f"{query} order by 1 limit ?", [limit])]
    return [{"id": item_id, "alert": alert} for item_id, alert in fetch_alerts(database, item_ids).items()]


def fetch_detail_batches(database: DuckDBPyConnection, item_ids: list[str]) -> Iterator[list[Row]]:
    """Yield the details of `item_ids` lazily, since later batches may exceed the page's size limit."""
    bin_labels, rival_ids = fetch_bin_labels(database), fetch_rival_ids(database, item_ids)
    for start in range(0, len(item_ids), DETAILS_BATCH_SIZE):
        yield _fetch_details(database, item_ids[start : start + DETAILS_BATCH_SIZE], bin_labels, rival_ids)


def _fetch_details(
    database: DuckDBPyConnection, item_ids: list[str], bin_labels: BinLabels, rival_ids: dict[str, str]
) -> list[Row]:
    explanations = fetch_explanations(database, item_ids)
    segments = fetch_segment_sentences(database, item_ids)
    rating_columns = ", ".join(f"{method}_rating as {method}" for method in METHOD_DESCRIPTIONS)
    ratings = fetch_rows_by_item(
        database,
        f"select item_id, {rating_columns} from fairrank__item_ratings where {ITEM_ID_FILTER}",
        item_ids,
    )
    histograms = fetch_histograms(database, item_ids, bin_labels)
    details = []
    for item_id in item_ids:
        item = explanations[item_id]
        details.append(
            {
                "steps": build_steps_by_rank(item),
                "discount_factor": round(item["discount_factor"], 3),
                "ratings": {
                    method: format_score(ratings[item_id][0][method]) for method in METHOD_DESCRIPTIONS
                },
                "histogram": histograms.get(item_id),
                "rival_id": rival_ids.get(item_id),
                "segments": segments.get(item_id),
            }
        )
    return details
