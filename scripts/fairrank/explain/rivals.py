"""Selects the item that an item is compared with by default."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from fairrank.explain.marts import ITEM_ID_FILTER


def fetch_rival_ids(database: DuckDBPyConnection, item_ids: Sequence[str]) -> dict[str, str]:
    """Return by item id the collection's best item that outranks it with a lower average, or else a neighbor.

    An item without a rank has no rival, and is no rival.
    """
    rows = database.execute(
        f"""
        with items as (
            select
                item_id, collection_id, rating_rank, average_score,
                min(rating_rank) over (
                    partition by collection_id order by average_score range unbounded preceding exclude group
                ) as best_lower_rank
            from fairrank__item_ranks
            where rating_rank is not null
        )
        select items.item_id, rivals.item_id
        from items
        inner join items as rivals on items.collection_id = rivals.collection_id and rivals.rating_rank = case
            when items.average_score is not null and items.best_lower_rank < items.rating_rank
                then items.best_lower_rank
            else if(items.rating_rank = 1, 2, items.rating_rank - 1)
        end
        where items.{ITEM_ID_FILTER}
        """,
        [item_ids],
    ).fetchall()
    return dict(rows)
