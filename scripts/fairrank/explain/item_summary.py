"""Formats the explanation of an item and its rival as plain text."""

import textwrap
from collections.abc import Collection

from duckdb import DuckDBPyConnection

from fairrank.explain.alerts import fetch_alerts
from fairrank.explain.comparison import compare_items, format_item_name
from fairrank.explain.labels import LEADERBOARDS, STEP_LABELS
from fairrank.explain.marts import Row, fetch_explanations
from fairrank.explain.movement import HISTORY_RANK_COLUMNS, describe_move, fetch_rank_changes
from fairrank.explain.rivals import fetch_rival_ids
from fairrank.explain.search import find_item_id
from fairrank.explain.segments import fetch_segment_sentences
from fairrank.explain.steps import Step, build_steps_by_rank
from fairrank.formatting import escape_control_characters

_MIN_STEP_WIDTH = 70


def explain_item(
    database: DuckDBPyConnection, search_term: str, versus: str | None = None, width: int = 100
) -> str:
    """Explain an item's ranks and compare it with `versus` or a rival. Control characters are escaped."""
    # An item whose votes are all held may have an alert but no rank.
    is_ranked = bool(fetch_explanations(database, [search_term]))
    lines = [] if is_ranked else _format_alert(database, search_term, width)
    lines = lines or _format_pair(database, search_term, versus, width)
    return "\n".join(map(escape_control_characters, lines)).strip()


def _format_pair(database: DuckDBPyConnection, search_term: str, versus: str | None, width: int) -> list[str]:
    item_id = find_item_id(database, search_term)
    item = fetch_explanations(database, [item_id])[item_id]
    rival_id = (
        fetch_rival_ids(database, [item_id]).get(item_id)
        if versus is None
        else find_item_id(database, versus)
    )
    lines = _format_item(database, item, LEADERBOARDS, width) + _format_moves(database, item, width)
    if rival_id is not None and rival_id != item_id:
        rival = fetch_explanations(database, [rival_id])[rival_id]
        rank_columns = _select_shared_ranks(item, rival)
        lines += _format_item(database, rival, rank_columns, width)
        lines += _wrap_sentences([compare_items(item, rival, column) for column in rank_columns], width)
    return lines


def _select_shared_ranks(first: Row, second: Row) -> list[str]:
    if first["collection_id"] != second["collection_id"]:
        return ["site_rank"]
    is_discounted = min(first["discount_factor"], second["discount_factor"]) < 1
    return ["rating_rank", "discounted_rank"] if is_discounted else ["rating_rank"]


def _format_item(
    database: DuckDBPyConnection, item: Row, rank_columns: Collection[str], width: int
) -> list[str]:
    item_id, collection_id = item["item_id"], item["collection_id"]
    # Naming an item relative to itself always includes its id.
    lines = [format_item_name(item, item) + ("" if collection_id == "default" else f" in {collection_id}")]
    for rank_column, steps in build_steps_by_rank(item).items():
        if rank_column not in rank_columns:
            continue
        keys = list(steps)
        if LEADERBOARDS[rank_column].base_rank:
            del keys[0]  # It repeats the total on the previous line.
        else:
            lines.append("")
        lines += [line for key in keys for line in _format_step(key, steps[key], width)]
    if sentences := fetch_segment_sentences(database, [item_id]).get(item_id):
        lines += ["", *_wrap_sentences(sentences, width)]
    return [*lines, *_format_alert(database, item_id, width), ""]


def _format_moves(database: DuckDBPyConnection, item: Row, width: int) -> list[str]:
    if not (change := fetch_rank_changes(database, [item["item_id"]]).get(item["item_id"])):
        return []
    # With one collection, or without a discount, that list repeats the collection's.
    is_distinct = {
        "site_rank": item["has_collections"],
        "discounted_rank": item["age_days"] is not None or item["discount_factor"] < 1,
    }
    sentences = [
        f"{LEADERBOARDS[column].name}: {description}"
        for column in HISTORY_RANK_COLUMNS
        if is_distinct.get(column, True) and (description := describe_move(change, column))
    ]
    heading = f"Since the ranking of {change['previous_as_of']:%Y-%m-%d %H:%M} UTC:"
    return [heading, *_wrap_sentences(sentences, width, indent="  "), ""] if sentences else []


def _format_alert(database: DuckDBPyConnection, item_id: str, width: int) -> list[str]:
    if not (alert := fetch_alerts(database, [item_id]).get(item_id)):
        return []
    lines = ["", *_wrap_sentences([f"Alert: {alert['headline']}", *alert["findings"]], width)]
    for instruction in alert["instructions"]:
        lines += ["", *_wrap_sentences([instruction["sentence"]], width), *instruction["lines"]]
    return lines


def _format_step(key: str, step: Step, width: int) -> list[str]:
    prefix = f"  {STEP_LABELS[key]:<20} {step.get('change', ''):>7} {step['value']:>8}  "
    return textwrap.wrap(
        step["sentence"],
        max(width, _MIN_STEP_WIDTH),
        initial_indent=prefix,
        subsequent_indent=" " * len(prefix),
    )


def _wrap_sentences(sentences: list[str], width: int, indent: str = "") -> list[str]:
    wrapper = textwrap.TextWrapper(width, indent, indent * 2, break_on_hyphens=False)
    return [line for sentence in sentences for line in wrapper.wrap(sentence)]
