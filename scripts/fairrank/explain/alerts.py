"""Describes the audit for a moderator: which checks ran, what they found on an item, and what to do next."""

import csv
import io
import shlex
from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict

from duckdb import DuckDBPyConnection

from fairrank.explain.marts import ITEM_ID_FILTER, Row, fetch_rows_by_item, fetch_run_summary
from fairrank.sql import quote_literal


class Instruction(TypedDict):
    """`lines` are to be copied verbatim: a command, or the content of a file."""

    sentence: str
    lines: list[str]


class Alert(TypedDict):
    """All of an item's rows in fairrank__alerts, since several checks often detect the same attack."""

    strength: float
    headline: str
    findings: list[str]
    instructions: list[Instruction]


def set_source_options(database: DuckDBPyConnection, options: Sequence[str]) -> None:
    """Store the options with which `fairrank explain` opens this ranking. Otherwise alerts give Python."""
    database.execute("set variable source_options = ?", [options])


def build_suspect_votes_query(item_id: str) -> str:
    """fairrank__alert_votes repeats a vote for each kind. `copy` keeps identical anonymous votes apart."""
    return (
        "select member_id, score, voted_at, string_agg(kind, ', ' order by kind) as kinds from ("
        "select *, row_number() over (partition by kind, member_id, score, voted_at) as copy "
        f"from fairrank__alert_votes where item_id = {quote_literal(item_id)}"
        ") group by member_id, score, voted_at, copy order by voted_at, member_id, score"
    )


def fetch_alerts(database: DuckDBPyConnection, item_ids: Sequence[str]) -> dict[str, Alert]:
    findings = fetch_rows_by_item(
        database, f"from fairrank__alerts where {ITEM_ID_FILTER} order by strength desc, kind", item_ids
    )
    vote_intervals = fetch_rows_by_item(
        database,
        f"""
        select item_id, min(voted_at) as starts_at, max(voted_at) as ends_at
        from fairrank__alert_votes where {ITEM_ID_FILTER} group by item_id
        """,
        list(findings),
    )
    summary = fetch_run_summary(database)
    ((source_options,),) = database.execute("select getvariable('source_options')").fetchall()
    return {
        item_id: Alert(
            strength=rows[0]["strength"],
            headline=_build_headline(rows, vote_intervals.get(item_id, []), summary["settings"]),
            findings=[row["message"] for row in rows],
            instructions=[
                _build_review_instruction(item_id, source_options, has_votes=item_id in vote_intervals),
                _build_dismissal_instruction(item_id, summary["as_of"]),
            ],
        )
        for item_id, rows in findings.items()
    }


def describe_checks(summary: Row, has_members: bool, is_audit_disabled: bool) -> list[str]:
    if is_audit_disabled:
        return ["Not checked: the audit's marts are disabled by fairrank_disabled_groups."]
    settings = summary["settings"]
    no_times = "" if summary["last_voted_at"] else "the votes have no times"
    no_members = "" if has_members else "the votes name no members"
    no_audit = "" if settings["audit"] or settings.get("hold_suspect_votes") else "the setting audit is off"
    skip_reasons = {
        "new accounts that vote unlike an item's other voters": no_times,
        "older accounts that vote together": no_members or no_audit,
        "sudden runs of high or low votes": no_times or no_audit,
    }
    groups = {
        "Checked": [check for check, reason in skip_reasons.items() if not reason],
        "Not checked": [f"{check} ({reason})" for check, reason in skip_reasons.items() if reason],
    }
    return [f"{heading}: {'; '.join(checks)}." for heading, checks in groups.items() if checks]


def _build_headline(findings: list[Row], vote_intervals: list[Row], settings: Row) -> str:
    held = [row for row in findings if settings.get("hold_suspect_votes") and row["kind"] != "newcomers"]
    counted = [row for row in findings if row not in held]
    sentences = []
    if held:
        side = "high" if held[0]["direction"] == "up" else "low"
        sentences.append(f"Suspect {side} votes are held and don't count.")
    if counted:
        directions = " and ".join(dict.fromkeys(row["direction"] for row in counted))
        # A newcomers alert is computed from totals, so it has no interval of its own.
        date_range = "" if held else _format_date_range(counted) or _format_date_range(vote_intervals)
        subject = "Newcomers' votes, which are not held," if held else "Suspect votes"
        sentences.append(f"{subject} pull it {directions}{date_range}.")
    return " ".join(
        [*sentences, f"The evidence is {findings[0]['strength']:.1f} times what raises an alert."]
    )


def _build_review_instruction(item_id: str, source_options: list[str] | None, has_votes: bool) -> Instruction:
    if not has_votes:
        return Instruction(sentence="Rank again with this release to list the suspect votes.", lines=[])
    if source_options is None:
        code = f"ranking.database().sql({build_suspect_votes_query(item_id)!r}).fetchall()"
        return Instruction(sentence="List the suspect votes, with the result of fairrank.rank:", lines=[code])
    separator = ["--"] if item_id.startswith("-") else []
    command = ["fairrank", "explain", "--suspect-votes", *source_options, *separator, item_id]
    sentence = "List the suspect votes, from the same working directory:"
    return Instruction(sentence=sentence, lines=[shlex.join(command)])


def _build_dismissal_instruction(item_id: str, as_of: datetime) -> Instruction:
    """No counted vote is later than `as_of`, so the row dismisses them all."""
    content = io.StringIO()
    csv.writer(content).writerows([("item_id", "dismissed_at"), (item_id, as_of)])
    return Instruction(
        sentence="Add the member_id of each account that cheats to the input banned_members. If the votes "
        "are honest, add this row to the input dismissed_alerts. Then rank again: fairrank rank, report "
        "and refresh take such an input as --set=dismissed_alerts=FILE.",
        lines=content.getvalue().splitlines(),
    )


def _format_date_range(intervals: list[Row]) -> str:
    timestamps = (row[bound] for row in intervals for bound in ("starts_at", "ends_at"))
    dates = sorted({f"{timestamp:%Y-%m-%d}" for timestamp in timestamps if timestamp})
    if not dates:
        return ""
    return f", on {dates[0]}" if len(dates) == 1 else f", from {dates[0]} to {dates[-1]}"
