"""Full builds on Spark match DuckDB and distribute the votes across the cluster."""

from datetime import timedelta

import pytest
from spark_cluster import SPARK_MARKS
from spark_events import EventLog
from spark_sites import MILLION

pytestmark = SPARK_MARKS

SPARK_TYPES = {"VARCHAR": "string", "TIMESTAMP": "timestamp_ntz"}


def test_demo_matches_duckdb(demo_builds):
    demo_builds.assert_marts_match(
        "member_ratios", "excluded_votes", "alerts", "item_explanations", "item_windows"
    )


def test_next_day_ranks_match_duckdb(next_day_builds):
    next_day_builds.assert_marts_match("rank_history")
    assert any(row["previous_site_rank"] for row in next_day_builds.spark_marts["rank_changes"])


def test_audit_and_similarity_match_duckdb(dirty_builds):
    dirty_builds.assert_marts_match("alerts", "similar_items", "similar_members", "member_distances")
    assert {"burst", "cohort", "lookalike"} <= {row["kind"] for row in dirty_builds.spark_marts["alerts"]}


def test_dirty_input_with_optional_settings_matches_duckdb(dirty_builds):
    dirty_builds.assert_marts_match("tag_ranks", "owner_ranks", "item_histograms")
    assert {row["reason"] for row in dirty_builds.spark_marts["excluded_votes"]} == {
        *("invalid", "after_as_of", "superseded", "deleted", "unrated", "deleted_item", "unknown_item"),
        *("unknown_member", "banned_member", "own_item", "moderated", "inactive_member"),
    }
    assert any(row["owner_votes"] for row in dirty_builds.spark_marts["item_scores"])


def test_million_votes_match_duckdb(million_vote_builds):
    million_vote_builds.assert_marts_match("excluded_votes")
    assert million_vote_builds.spark_marts["run_summary"][0]["rows_read"] == MILLION


def test_live_top_uses_current_time_in_utc(demo_builds):
    (ranked_at,) = {row["ranked_at"] for row in demo_builds.spark_marts["live_top"]}
    assert abs(ranked_at - demo_builds.duckdb_marts["live_top"][0]["ranked_at"]) < timedelta(minutes=20)


def test_mart_columns_and_types_match_contracts(demo_builds, dirty_builds):
    for build_pair in demo_builds, dirty_builds:
        assert build_pair.spark_types == {
            mart: {name: SPARK_TYPES.get(type, type.lower()) for name, type in columns.items()}
            for mart, columns in build_pair.duckdb_types.items()
        }


@pytest.mark.parametrize("fixture_name", ["demo_builds", "dirty_builds", "million_vote_builds"])
def test_no_plan_collects_votes_in_single_partition(fixture_name, request):
    events = request.getfixturevalue(fixture_name).events
    assert any("stg_fairrank__votes" in node["nodeName"] for node in events.iter_plan_nodes())
    assert events.find_single_partition_nodes() == []


def test_million_votes_are_distributed_across_executors_and_tasks(million_vote_builds):
    assert len(million_vote_builds.events.executors) == 2
    assert 0.1 * MILLION < max(million_vote_builds.events.task_rows) < 0.75 * MILLION


def test_plan_and_task_checks_detect_single_partition_query(million_vote_builds, host_project):
    votes_table = f"{host_project.schema}.int_fairrank__validated_votes"
    row_number_query = f"select row_number() over (order by voted_at) as n from {votes_table}"
    with EventLog(host_project.session) as events:
        host_project.run_query(f"select max(n) from ({row_number_query})")
    assert events.find_single_partition_nodes()
    assert max(events.task_rows) >= MILLION


def test_host_seeds_use_default_loader(dirty_builds, host_project):
    assert host_project.session.table(f"{host_project.schema}.shops").dtypes == [("shop_id", "int")]


def test_invalid_votes_fail_build_and_preserve_marts(million_vote_builds, host_project):
    votes = [{"item_id": "mug", "score": "four"}]
    build = host_project.build(votes=votes, accept_purge=True, check=False)
    assert "fairrank: votes: 1 of 1 rows have an unparsable score" in build.errors
    for mart in "item_ranks", "run_summary", "rank_history":
        assert build[mart] == million_vote_builds.spark_marts[mart]
