"""Prints the result of `Ranking.compare`: the changes in each top list, and the largest moves."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from duckdb import DuckDBPyRelation
from rich.text import Text

from fairrank.cli import terminal
from fairrank.formatting import escape_control_characters, format_score

_MAX_COLLECTIONS = 10
_SITE_LISTS = {"Best rated overall": "site_rank", "Trending overall": "site_trending_rank"}
_COLLECTION_LISTS = {"Best rated": "rating_rank", "Trending": "trending_rank", "Fresh": "discounted_rank"}
_TEXT_HEADERS = ("Change", "Item", "Title", "Collection")


class _Entry(NamedTuple):
    """An item that is in a top list before or after. A rank is None if it is not ranked in that list."""

    item_id: str
    title: str | None
    rank_before: int | None
    rank_after: int | None


def print_comparison(comparison: DuckDBPyRelation, row_count: int) -> None:
    terminal.widen_piped_output()
    collections = _fetch_rows(
        comparison,
        """
        select collection_id, bool_or(discount_factor < 1)
        from (
            select
                unnest([collection_id_before, collection_id_after]) as collection_id,
                unnest([discount_factor_before, discount_factor_after]) as discount_factor,
                unnest([vote_count_before, vote_count_after]) as vote_count
            from comparison
        )
        where collection_id is not null
        group by collection_id
        order by sum(vote_count) desc, collection_id
        """,
    )
    has_collections = len(collections) > 1
    for title, rank_column in _SITE_LISTS.items() if has_collections else []:
        _print_top_list(title, _fetch_entries(comparison, rank_column, row_count)[None], row_count)
    _print_collections(comparison, dict(collections), row_count)
    _print_largest_moves(comparison, has_collections, row_count)


def _print_collections(
    comparison: DuckDBPyRelation, has_discount: Mapping[str, bool], row_count: int
) -> None:
    """`has_discount` has the collections in order of votes. Without a discount, Fresh repeats Best rated."""
    entries = {
        title: _fetch_entries(comparison, rank_column, row_count)
        for title, rank_column in _COLLECTION_LISTS.items()
    }
    top_lists = {
        collection_id: {
            title: entries[title][collection_id] for title in entries if title != "Fresh" or is_discounted
        }
        for collection_id, is_discounted in has_discount.items()
    }
    changed_ids = [
        collection_id
        for collection_id, lists in top_lists.items()
        if any(entry.rank_before != entry.rank_after for top_list in lists.values() for entry in top_list)
    ]
    shown_ids = list(top_lists) if len(top_lists) <= _MAX_COLLECTIONS else changed_ids[:_MAX_COLLECTIONS]
    for collection_id in shown_ids:
        title_suffix = "" if list(top_lists) == ["default"] else f" in {collection_id}"
        for title, top_list in top_lists[collection_id].items():
            _print_top_list(title + title_suffix, top_list, row_count)
    if len(shown_ids) < len(top_lists):
        terminal.print_info(
            f"A top list changes in {len(changed_ids):,} of {len(top_lists):,} collections. "
            f"At most the {_MAX_COLLECTIONS} most voted of those are shown. --output writes them all."
        )


def _fetch_entries(
    comparison: DuckDBPyRelation, rank_column: str, row_count: int
) -> defaultdict[str | None, list[_Entry]]:
    """Key the entries by collection, or by None for a list of the whole site.

    An item that changes its collection leaves one list and enters another.
    """
    scopes = "[collection_id_before, collection_id_after]"
    rows = _fetch_rows(
        comparison,
        f"""
        select collection_id, item_id, title, max(rank_before) as before, max(rank_after) as after
        from (
            select
                {"null" if rank_column in _SITE_LISTS.values() else f"unnest({scopes})"} as collection_id,
                item_id,
                title,
                unnest([{rank_column}_before, null]) as rank_before,
                unnest([null, {rank_column}_after]) as rank_after
            from comparison
        )
        group by collection_id, item_id, title
        having least(before, after) <= {row_count}
        order by case when after <= {row_count} then after end nulls last, before
        """,
    )
    entries = defaultdict(list)
    for collection_id, *fields in rows:
        entries[collection_id].append(_Entry(*fields))
    return entries


def _print_top_list(title: str, entries: Sequence[_Entry], row_count: int) -> None:
    if not entries:
        return
    rows, moved_count = [], 0
    for item_id, item_title, before, after in entries:
        was_in_top, is_in_top = (rank is not None and rank <= row_count for rank in (before, after))
        if was_in_top and is_in_top:
            moved_count += before != after
        else:
            change = "enters" if is_in_top else "leaves"
            rows.append([change, item_id, item_title, str(before or "-"), str(after or "-")])
    entering_count = sum(row[0] == "enters" for row in rows)
    summary = f"{entering_count} in, {len(rows) - entering_count} out, {moved_count} moved within it"
    _print_table(
        f"{title}, top {row_count}: {summary if rows or moved_count else 'no change'}",
        ["Change", "Item", "Title", "Before", "After"],
        rows,
    )


def _print_largest_moves(comparison: DuckDBPyRelation, has_collections: bool, row_count: int) -> None:
    moves = _fetch_rows(
        comparison,
        f"""
        select
            item_id, title, collection_id_after, rating_rank_before, rating_rank_after, rating_rank_change,
            rating_before, rating_after
        from comparison
        where rating_rank_change <> 0
        order by abs(rating_rank_change) desc, least(rating_rank_before, rating_rank_after), item_id
        limit {row_count}
        """,
    )
    [(moved_count, added_count, removed_count, item_count)] = _fetch_rows(
        comparison,
        """
        select
            count(*) filter (rating_rank_change <> 0),
            count(*) filter (rating_rank_before is null and rating_rank_after is not null),
            count(*) filter (rating_rank_before is not null and rating_rank_after is null),
            count(*)
        from comparison
        """,
    )
    _print_table(
        f"Largest moves in Best rated: {moved_count:,} of {item_count:,} items moved, "
        f"{added_count:,} newly ranked, {removed_count:,} no longer ranked",
        ["Item", "Title", "Collection", "Before", "After", "Move", "Rating before", "Rating after"],
        [
            [
                item_id,
                title,
                collection_id if has_collections else None,
                str(before),
                str(after),
                f"{change:+}",
                *map(format_score, ratings),
            ]
            for item_id, title, collection_id, before, after, change, *ratings in moves
        ],
    )


def _print_table(heading: str, headers: Sequence[str], rows: Sequence[Sequence[str | None]]) -> None:
    """A column that is empty in every row is omitted."""
    terminal.stdout.print(escape_control_characters(heading), style="bold")
    if not rows:
        return
    indexes = [index for index in range(len(headers)) if any(row[index] for row in rows)]
    table = terminal.create_table()
    for header in (headers[index] for index in indexes):
        is_text = header in _TEXT_HEADERS
        table.add_column(header, justify="left" if is_text else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(escape_control_characters(row[index] or "")) for index in indexes))
    terminal.stdout.print(table, "")


def _fetch_rows(comparison: DuckDBPyRelation, query: str) -> list[tuple[Any, ...]]:
    rows = comparison.query("comparison", query)
    assert rows is not None, "query must be a select statement"
    return rows.fetchall()
