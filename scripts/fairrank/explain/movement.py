"""Describes why an item's ranks changed since the previous ranking."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from fairrank.database import fetch_rows
from fairrank.explain.comparison import format_item_name
from fairrank.explain.labels import STEP_LABELS, format_count, format_duration
from fairrank.explain.marts import Row, fetch_run_summary
from fairrank.formatting import format_score

# The rank columns that fairrank__rank_changes tracks, and the column that orders each list by default.
HISTORY_RANK_COLUMNS = {
    "rating_rank": "rating",
    "site_rank": "site_rating",
    "discounted_rank": "discounted_rating",
}
# Ranks compare values at this precision.
_MAX_DECIMALS = 9


def fetch_rank_changes(database: DuckDBPyConnection, item_ids: Sequence[str] | None = None) -> dict[str, Row]:
    """Return the input of `describe_move` by item id, for `item_ids` or for all that have one."""
    # A one-off ranking has no history, so `explain` does not build this mart.
    if not fetch_rows(database, "from information_schema.tables where table_name = 'fairrank__rank_changes'"):
        return {}
    rival_titles = ", ".join(
        f"(select title from fairrank__rank_changes where item_id = changes.{column}_rival_id) "
        f"as {column}_rival_title"
        for column in HISTORY_RANK_COLUMNS
    )
    rows = fetch_rows(
        database,
        f"""
        select
            -- The changes that an earlier release stored have no figures.
            changes.* replace (
                ranks.vote_count as vote_count,
                coalesce(changes.previous_vote_count, history.vote_count) as previous_vote_count
            ),
            {rival_titles},
            epoch(ranks.as_of - ranks.item_time) / 86400 as age_days
        from fairrank__rank_changes as changes
        inner join fairrank__item_ranks as ranks
            on changes.item_id = ranks.item_id and changes.as_of = ranks.as_of
        left join fairrank__rank_history as history
            on changes.item_id::text = history.item_id and changes.previous_as_of = history.as_of
        where changes.previous_as_of is not null
            and ($ids::text[] is null or changes.item_id::text in $ids::text[])
        """,
        {"ids": item_ids},
    )
    settings = fetch_run_summary(database)["settings"]
    return {row["item_id"]: row | {"settings": settings} for row in rows}


def describe_move(change: Row, rank_column: str) -> str | None:
    """Return the move and its cause, or None if the item has not moved or the history does not tell."""
    rank, previous_rank = change[rank_column], change[f"previous_{rank_column}"]
    if rank == previous_rank:
        return None
    if previous_rank:
        move = f"From #{previous_rank:,} to #{rank:,}." if rank else f"Leaves from #{previous_rank:,}."
    elif change[f"{rank_column}_cause"] or rank <= change["settings"]["history_top_n"]:
        move = f"Enters at #{rank:,}."
    else:
        return None
    return f"{move} {_describe_cause(change, rank_column)}"


def _describe_cause(change: Row, rank_column: str) -> str:
    value = _describe_value(change, rank_column)
    # Votes, weights and the prior reach the Fresh list through the rating, which does not age.
    rating = _describe_value(change, "rating_rank") if rank_column == "discounted_rank" else value
    is_climb = (change[f"{rank_column}_change"] or 0) > 0
    vote_count = format_count(change["vote_count"], "vote")
    age = format_duration(max(change["age_days"] or 0, 0))
    match change[f"{rank_column}_cause"]:
        case "votes":
            return f"{_describe_votes(change)}, and {rating}."
        case "weights":
            return f"{_describe_weights(change)}. So {rating}."
        case "prior":
            has_owner_prior = change["settings"].get("owner_prior_votes") is not None
            source = ", which follows its owner's other items too," if has_owner_prior else ""
            return f"The prior that it is pulled toward{source} changed. So {rating}."
        case "uncertainty":
            return f"The interval around its rating {'narrowed' if is_climb else 'widened'}. So {rating}."
        case "owner":
            return f"Its owner has been {'more' if is_climb else 'less'} active or responsive, and {value}."
        case "edit":
            return f"An edit cut its age to {age}, and {value}."
        case "age":
            return (
                f"At {age} old, it lost {'less' if is_climb else 'more'} to age than its neighbors: {value}."
            )
        case "other_items":
            return f"{_describe_rivals(change, rank_column)}, while {value}."
        case "collection":
            return f"It moved from the collection {change['previous_collection_id']}, and {value}."
        case "new":
            return f"It is a new item with {vote_count}, and {value}."
        case "entered":
            added = f"{_describe_added_votes(change)}, and now " if change["added_vote_count"] else ""
            return f"It was outside the recorded top. It {added}has {vote_count}, and {value}."
        case "ranked":
            return f"With {vote_count}, it now qualifies for this list, and {value}."
        case "unranked":
            return f"With {vote_count}, it no longer qualifies for this list."
        case "unlisted":
            return "It is no longer listed."
    previous_count = change["previous_vote_count"]
    counts = (
        "" if previous_count is None else f"Then {format_count(previous_count, 'vote')}, now {vote_count}. "
    )
    return f"{counts}The earlier ranking does not record enough to give a cause."


def _describe_value(change: Row, rank_column: str) -> str:
    """Name the value that orders the list of `rank_column`, with its change."""
    key = HISTORY_RANK_COLUMNS[rank_column]
    if change["settings"]["rank_by"] == "rating_low" and rank_column != "discounted_rank":
        key += "_low"
    label = STEP_LABELS[key].lower().replace("fresh", "Fresh")
    value, previous_value = change[f"{rank_column}_value"], change[f"previous_{rank_column}_value"]
    return f"its {label} {_describe_difference(previous_value, value)}"


def _describe_difference(previous_value: float | None, value: float | None) -> str:
    """Use as many decimals as it takes to tell the values apart."""
    if previous_value is None or value is None:
        return f"is {format_score(value) or 'undefined'}"
    for decimals in range(3, _MAX_DECIMALS + 1):
        previous_text, text = format_score(previous_value, decimals), format_score(value, decimals)
        if previous_text != text:
            return f"{'rose' if value > previous_value else 'fell'} from {previous_text} to {text}"
    return f"stayed at {format_score(value)}"


def _describe_votes(change: Row) -> str:
    """Of the votes that were not cast after the previous ranking, only the net count is known."""
    other_count = change["vote_count"] - change["previous_vote_count"] - change["added_vote_count"]
    clauses = [_describe_added_votes(change)] if change["added_vote_count"] else []
    if other_count > 0:
        clauses.append(f"gained {format_count(other_count, 'earlier or undated vote')}")
    elif other_count < 0:
        reasons = "held, replaced" if change["settings"].get("hold_suspect_votes") else "replaced"
        clauses.append(f"lost {format_count(-other_count, 'vote')} ({reasons} or removed)")
    return f"It {' and '.join(clauses)}" if clauses else "Some of its votes were changed"


def _describe_added_votes(change: Row) -> str:
    vote_count, average = change["added_vote_count"], change["added_average_score"]
    if vote_count == 1:
        return f"gained 1 vote, of {average:,.10g}"
    plain, weighted = (format_score(score, decimals=2) for score in (average, change["added_method_score"]))
    suffix = f" ({weighted} by weight)" if weighted not in ("", plain) else ""
    return f"gained {vote_count:,} votes that average {plain}{suffix}"


def _describe_weights(change: Row) -> str:
    score = _describe_difference(change["previous_method_score"], change["method_score"])
    settings = change["settings"]
    subject = "The weights or biases" if settings.get("calibrate_members") else "The weights"
    subject += " of its voters, or its votes' ages," if settings["vote_half_life_days"] else " of its voters"
    return (
        f"{subject} changed. Its weighted average {score}, and its "
        f"{format_count(change['vote_count'], 'vote')} count as {change['effective_votes']:,.1f}, "
        f"where {change['previous_vote_count']:,} counted as {change['previous_effective_votes']:,.1f}"
    )


def _describe_rivals(change: Row, rank_column: str) -> str:
    """The change in rank is net, so it is a lower bound on the number of items."""
    rank_change, rival_id = change[f"{rank_column}_change"], change[f"{rank_column}_rival_id"]
    verb = "dropped behind it or left the list" if rank_change > 0 else "passed it"
    rival = {"item_id": rival_id, "title": change[f"{rank_column}_rival_title"]}
    name = format_item_name(rival, change) if rival_id is not None else None
    if abs(rank_change) == 1:
        subject = name or "another item"
        return f"{subject[0].upper()}{subject[1:]} {verb}"
    return f"At least {abs(rank_change):,} items{f', among them {name},' if name else ''} {verb}"
