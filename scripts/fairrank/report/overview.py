"""Queries the site-wide content of the report: totals, collections and owners."""

from dataclasses import asdict

from duckdb import DuckDBPyConnection

from fairrank.database import fetch_rows
from fairrank.explain.alerts import describe_checks
from fairrank.explain.comparison import COMPARISON_TABLES
from fairrank.explain.labels import LEADERBOARDS, METHOD_DESCRIPTIONS, STEP_LABELS
from fairrank.explain.marts import Row, fetch_run_summary
from fairrank.explain.search import SEARCH_TABLES
from fairrank.formatting import format_score

# An older release has no is_listed, and gives a rank to a negative trend.
IS_LISTED = "is_listed is not false"
TRENDING_RANK = "if(round(trending_score, 9) >= 0, trending_rank, null)"
_EXCLUSION_LABELS = {
    "invalid": "No item id, or a score or time that can't be used",
    "after_as_of": "Cast after the time of this ranking",
    "superseded": "Replaced by the member's later vote",
    "deleted": "Withdrawn",
    "unrated": "No opinion given",
    "deleted_item": "On a deleted item",
    "unknown_item": "On an item that isn't in the list of items",
    "unknown_member": "By someone who isn't in the list of members",
    "banned_member": "By a banned member",
    "own_item": "On the member's own item",
    "moderated": "Excluded by a moderator",
    "held": "Held until a moderator looks at an alert",
    "inactive_member": "By a member who is no longer active",
}


def fetch_overview(database: DuckDBPyConnection) -> Row:
    """Return the run summary, extended with the counts and sentences that the template shows."""
    summary = fetch_run_summary(database)
    (counts,) = fetch_rows(
        database,
        f"""
        select
            (select max(previous_as_of) from fairrank__rank_changes) as previous_as_of,
            (select count(*) from fairrank__item_ranks) as item_count,
            (
                select {{site_rank: count_if({IS_LISTED}), site_trending_rank: count(site_trending_rank)}}
                from fairrank__item_ranks
            ) as sizes,
            (select count(*) from fairrank__collection_averages) as collection_count,
            (select count(*) from fairrank__owner_ranks) as owner_count,
            (select count(distinct item_id) from fairrank__alerts) as alert_count,
            exists (from fairrank__member_ratios) as has_members,
            getvariable('is_audit_disabled') as is_audit_disabled
        """,
    )
    exclusions = database.execute(
        "select reason, sum(votes) from fairrank__excluded_votes group by 1 order by 2 desc, 1"
    ).fetchall()
    return {
        **summary,
        **counts,
        "checks": describe_checks(summary, counts["has_members"], bool(counts["is_audit_disabled"])),
        "exclusions": [(_EXCLUSION_LABELS.get(reason, reason), count) for reason, count in exclusions],
    }


def build_script_config(overview: Row) -> Row:
    """Return the values of `overview` that the page's script reads, and the text shared with `explain`."""
    settings = overview["settings"]
    return {
        **{name: overview[name] for name in ("item_count", "collection_count", "owner_count", "alert_count")},
        **{name: settings[name] for name in ("method", "rank_by", "item_time", "history_top_n")},
        "sizes": overview["sizes"],
        "has_history": overview["previous_as_of"] is not None,
        "leaderboards": {column: asdict(leaderboard) for column, leaderboard in LEADERBOARDS.items()},
        "step_labels": STEP_LABELS,
        "comparison": COMPARISON_TABLES,
        "search": SEARCH_TABLES,
        "method_descriptions": METHOD_DESCRIPTIONS,
    }


def fetch_collections(database: DuckDBPyConnection, collection_ids: set[str]) -> list[Row]:
    """Order by vote count. `sizes` holds the length of each leaderboard, by rank column."""
    return fetch_rows(
        database,
        f"""
        select
            collection_id as id,
            {{
                rating_rank: count_if({IS_LISTED}),
                trending_rank: count({TRENDING_RANK}),
                discounted_rank: if(min(discount_factor) < 1, count(discounted_rank), 0)
            }} as sizes
        from fairrank__item_ranks
        where collection_id in (select unnest(?::text[]))
        group by collection_id
        order by sum(vote_count) desc, collection_id
        """,
        [list(collection_ids)],
    )


def fetch_owners(database: DuckDBPyConnection, limit: int) -> list[Row]:
    owners = fetch_rows(
        database,
        """
        select owner_id as id, owner_rank, item_count, vote_count, rating, average_score
        from fairrank__owner_ranks
        order by owner_rank nulls last, owner_id
        limit ?
        """,
        [limit],
    )
    return [owner | format_scores(owner, ["rating"]) for owner in owners]


def format_scores(row: Row, score_columns: list[str]) -> Row:
    """Return the text that the tables show for `score_columns` and for the average."""
    decimals = dict.fromkeys(score_columns, 3) | {"average_score": 2}
    return {column: format_score(row[column], decimals[column]) or None for column in decimals}
