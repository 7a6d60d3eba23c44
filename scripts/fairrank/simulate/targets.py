"""Selects the items to attack."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from fairrank.errors import FairrankError

# The candidates are outside the top, and have at least their mean vote count. Of the quintile whose average
# scores are nearest to the collection's mean score, select the item with the median vote count.
_AVERAGE_ITEM_QUERY = """
    with
    ranked_items as (
        from fairrank__item_ranks where rating_rank is not null and collection_id = $collection_id
    ),
    candidates as (from ranked_items where rating_rank > $top_count),
    collection_mean as (select weighted_avg(average_score, vote_count) as mean_score from ranked_items),
    nearest_quintile as (
        from candidates, collection_mean
        where vote_count >= (select avg(vote_count) from candidates)
        qualify ntile(5) over (order by round(abs(average_score - mean_score), 9), item_id) = 1
    )
    select item_id from nearest_quintile order by vote_count, item_id
    limit 1 offset (select count(*) // 2 from nearest_quintile)
"""


@dataclass(frozen=True)
class Target:
    """An item to push into the first `top_count` ranks of its collection, or to sink out of them."""

    item_id: str
    title: str | None
    collection_id: str
    vote_count: int
    average_score: float | None
    is_push: bool
    top_count: int


def select_targets(
    database: DuckDBPyConnection,
    top_count: int,
    *,
    push_item_id: str | None = None,
    sink_item_id: str | None = None,
    collection_id: str | None = None,
) -> list[Target]:
    """Return the given items. By default, push an average item of a collection and sink its first."""
    if push_item_id is None and sink_item_id is None:
        if collection_id is None:
            collection_id = _find_most_voted_collection(database)
        _validate_collection(database, collection_id, top_count)
        [(push_item_id,)] = database.execute(
            _AVERAGE_ITEM_QUERY, {"collection_id": collection_id, "top_count": top_count}
        ).fetchall()
        [(sink_item_id,)] = database.execute(
            "select item_id from fairrank__item_ranks where collection_id = ? and rating_rank = 1",
            [collection_id],
        ).fetchall()
    return [
        _load_target(database, item_id, is_push, top_count)
        for item_id, is_push in ((push_item_id, True), (sink_item_id, False))
        if item_id is not None
    ]


def _find_most_voted_collection(database: DuckDBPyConnection) -> str:
    query = "select collection_id from fairrank__item_ranks group by 1 order by sum(vote_count) desc, 1"
    return str(database.execute(query).fetchall()[0][0])


def _validate_collection(database: DuckDBPyConnection, collection_id: str, top_count: int) -> None:
    [(item_count, ranked_count)] = database.execute(
        "select count(*), count(rating_rank) from fairrank__item_ranks where collection_id = ?",
        [collection_id],
    ).fetchall()
    if not item_count:
        raise FairrankError(
            "unknown_collection", "no collection has the id {collection_id!q}.", collection_id=collection_id
        )
    if ranked_count <= top_count:
        raise FairrankError(
            "collection_too_small",
            "collection {collection_id!q} has only {ranked_count} ranked items, so all are in its top "
            "{top_count}. Set --top below {ranked_count}.",
            collection_id=collection_id,
            ranked_count=ranked_count,
            top_count=top_count,
        )


def _load_target(database: DuckDBPyConnection, item_id: str, is_push: bool, top_count: int) -> Target:
    row = database.execute(
        """
        select title, collection_id, vote_count, average_score from fairrank__item_ranks
        where item_id = ? and rating is not null and is_listed
        """,
        [item_id],
    ).fetchone()
    if row is None:
        raise FairrankError(
            "unknown_target", "no listed item with a rating has the id {item_id!q}.", item_id=item_id
        )
    title, collection_id, vote_count, average_score = row
    _validate_collection(database, collection_id, top_count)
    return Target(item_id, title, collection_id, vote_count, average_score, is_push, top_count)
