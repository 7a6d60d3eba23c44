"""Prints the summary and the leaderboards of a ranking."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from duckdb import DuckDBPyConnection
from rich.text import Text

from fairrank.cli import terminal
from fairrank.formatting import escape_control_characters, format_score

_MAX_COLLECTIONS = 10


@dataclass(frozen=True)
class _Column:
    header: str
    sql: str
    format_value: Callable[[Any], str] = format_score


@dataclass(frozen=True)
class _Leaderboard:
    title: str
    rank_column: str
    columns: tuple[_Column, ...]


def _format_age(age: timedelta | None) -> str:
    if age is None:
        return ""
    return f"{age.days:,} days" if age.days >= 2 else f"{max(age // timedelta(hours=1), 0)} h"


def _format_trend(score: float) -> str:
    return f"{score:,.0f}" if abs(score) >= 100 else f"{score:.3g}"


def _format_rating(rating: float | None) -> str:
    return format_score(rating) or "unrated"


_RATING = _Column("Rating", "rating")
# An item without votes has the prior as its rating.
_VOTED_RATING = _Column("Rating", "if(vote_count > 0, rating, null)", _format_rating)
_SITE_RATING = _Column("Rating", "site_rating")
_AVERAGE = _Column("Average", "average_score", partial(format_score, decimals=2))
_VOTES = _Column("Votes", "vote_count", "{:,}".format)
_TREND = _Column("Trend", "trending_score", _format_trend)
_AGE = _Column("Age", "as_of - item_time", _format_age)
_OVERALL = _Leaderboard("Best rated overall", "site_rank", (_SITE_RATING, _AVERAGE, _VOTES))
_TRENDING_OVERALL = _Leaderboard("Trending overall", "site_trending_rank", (_TREND, _SITE_RATING, _VOTES))
_BEST_RATED = _Leaderboard("Best rated", "rating_rank", (_RATING, _AVERAGE, _VOTES))
_TRENDING = _Leaderboard("Trending", "trending_rank", (_TREND, _RATING, _VOTES))
_FRESH = _Leaderboard(
    "Fresh", "discounted_rank", (_Column("Fresh score", "discounted_rating"), _AGE, _VOTED_RATING, _VOTES)
)


def print_summary(database: DuckDBPyConnection) -> None:
    votes_counted, votes_read, as_of, item_count = database.execute(
        """
        select votes_counted, votes_read, as_of, (select count(*) from fairrank__item_ranks)
        from fairrank__run_summary
        """
    ).fetchall()[0]
    reason_counts = database.execute(
        "select reason, count(*) from fairrank__excluded_votes group by 1 order by 2 desc, 1"
    ).fetchall()
    exclusions = ", ".join(f"{row_count:,} {reason}" for reason, row_count in reason_counts)
    terminal.print_info(
        f"Counted {votes_counted:,} of {votes_read:,} votes on {item_count:,} items, "
        f"as of {as_of:%Y-%m-%d %H:%M} UTC." + (f" Rows left out: {exclusions}." if exclusions else "")
    )


def print_leaderboards(database: DuckDBPyConnection, row_count: int) -> None:
    terminal.widen_piped_output()
    collections = database.execute(
        """
        select collection_id, count(trending_rank) > 0, bool_or(discount_factor < 1)
        from fairrank__item_ranks
        where is_listed
        group by collection_id
        order by sum(vote_count) desc, collection_id
        """
    ).fetchall()
    if len(collections) > 1:
        _print_leaderboard(database, _OVERALL, "", None, row_count)
        if any(is_trending for _, is_trending, _ in collections):
            _print_leaderboard(database, _TRENDING_OVERALL, "", None, row_count)
    for collection_id, is_trending, has_discount in collections[:_MAX_COLLECTIONS]:
        title_suffix = "" if collection_id == "default" and len(collections) == 1 else f" in {collection_id}"
        for leaderboard, is_shown in (
            (_BEST_RATED, True),
            (_TRENDING, is_trending),
            (_FRESH, has_discount),
        ):
            if is_shown:
                _print_leaderboard(database, leaderboard, title_suffix, collection_id, row_count)
    if len(collections) > _MAX_COLLECTIONS:
        terminal.print_info(
            f"These are the {_MAX_COLLECTIONS} most voted of {len(collections):,} collections. "
            "--output writes them all."
        )
    if not collections:
        terminal.print_warning("there is no item to rank.")


def _print_leaderboard(
    database: DuckDBPyConnection,
    leaderboard: _Leaderboard,
    title_suffix: str,
    collection_id: str | None,
    row_count: int,
) -> None:
    expressions = ", ".join(column.sql for column in leaderboard.columns)
    rows = database.execute(
        f"""
        select {leaderboard.rank_column}, item_id, title, {expressions}
        from fairrank__item_ranks
        where {leaderboard.rank_column} <= ? and collection_id = coalesce(?, collection_id)
        order by 1
        """,
        [row_count, collection_id],
    ).fetchall()
    terminal.stdout.print(escape_control_characters(leaderboard.title + title_suffix), style="bold")
    if not rows:
        terminal.stdout.print("No item has enough votes to be ranked.\n")
        return
    has_titles = any(title for _, _, title, *_ in rows)
    table = terminal.create_table()
    table.add_column("#", justify="right", no_wrap=True)
    for header in ("Item", "Title") if has_titles else ("Item",):
        table.add_column(header, overflow="fold")
    for column in leaderboard.columns:
        table.add_column(column.header, justify="right", no_wrap=True)
    for rank, item_id, title, *values in rows:
        labels = [item_id, title or ""] if has_titles else [item_id]
        table.add_row(
            str(rank),
            *(Text(escape_control_characters(label)) for label in labels),
            *(column.format_value(value) for column, value in zip(leaderboard.columns, values, strict=True)),
        )
    terminal.stdout.print(table, "")
