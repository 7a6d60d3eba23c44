"""Concurrent input writes, concurrent builds and killed builds never publish inconsistent marts."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import comparison
import pytest
import reference
from harness import AS_OF, make_vote, subtract_days
from host_site import NEXT_DAY, TODAY_VARS, TOMORROW_VARS, get_history_timestamps

VALIDATION_MODEL = "int_fairrank__validated_build"
YESTERDAY_VARS = TODAY_VARS | {"as_of": subtract_days(1)}


def make_model_start_hook(model, callback):
    """Return an `on_event` handler that calls `callback` just before `model` runs."""

    def on_event(event):
        if event.info.name == "NodeStart" and event.data.node_info.node_name == model:
            callback()

    return on_event


def assert_totals_consistent(build):
    summary = build.summary
    assert summary["votes_read"] == summary["votes_counted"] + len(build["excluded_votes"])
    for mart in ("item_ranks", "member_ratios", "collection_averages"):
        assert sum(row["vote_count"] for row in build[mart]) == summary["votes_counted"], mart


# Re-votes, two votes of one member on one item, and a banned member's vote.
ADDED_VOTES = [
    *(make_vote("m1", f"i{n}", 1, AS_OF) for n in range(3)),
    *(make_vote("m39", "i11", score, AS_OF) for score in (1, 2)),
    make_vote("m3", "i0", 5, AS_OF),
]
VOTES_BY_WRITE_TYPE = {
    "added": TODAY_VARS["votes"] + ADDED_VOTES,
    "removed": TODAY_VARS["votes"][len(ADDED_VOTES) :],
    "replaced": TODAY_VARS["votes"][len(ADDED_VOTES) :] + ADDED_VOTES,
}


def assert_concurrent_write_is_safe(project, last_successful_build, model, write_type):
    """Assert that the build fails with unchanged marts or has consistent totals.

    Returns the last successful build.
    """
    completed_writes = []
    write_hook = make_model_start_hook(
        model, lambda: completed_writes.append(project.write_input("votes", VOTES_BY_WRITE_TYPE[write_type]))
    )
    build = project.build("--threads=1", **TODAY_VARS, on_event=write_hook, check=False)
    assert completed_writes
    if not build.success:
        assert "modified while" in build.errors, (model, write_type, build.errors)
        assert build.marts == last_successful_build.marts, (model, write_type)
        return last_successful_build
    assert_totals_consistent(build)
    return build


def test_concurrent_input_write_keeps_marts_consistent(project):
    last_successful_build = project.build(**TODAY_VARS)
    for model, write_type in [
        ("int_fairrank__item_totals", "added"),
        ("fairrank__excluded_votes", "removed"),
    ]:
        last_successful_build = assert_concurrent_write_is_safe(
            project, last_successful_build, model, write_type
        )
    project.build(**TOMORROW_VARS).assert_matches_reference()


def test_input_write_between_scans_keeps_marts_consistent(duckdb_project):
    """DuckDB only: PostgreSQL reads its input once, so it has fewer race windows."""
    last_successful_build = duckdb_project.build(**TODAY_VARS)
    for model, write_type in [
        ("int_fairrank__member_activity", "added"),
        ("int_fairrank__flagged_pairs", "removed"),
        ("int_fairrank__classified_votes", "replaced"),
    ]:
        last_successful_build = assert_concurrent_write_is_safe(
            duckdb_project, last_successful_build, model, write_type
        )


def run_paused_build(project, build_vars, model, pipe):
    def wait_for_resume():
        pipe.send("paused")
        pipe.recv()

    build = project.build(
        "--threads=1", **build_vars, on_event=make_model_start_hook(model, wait_for_resume), check=False
    )
    pipe.send("ended")
    return build.success, build.errors


@pytest.fixture(scope="module")
def process_pool():
    """A worker process, because dbt runs only one command at a time per process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield pool


def assert_later_build_wins(project, process_pool, earlier_model, later_model):
    """Start a second build when the first reaches `earlier_model`.

    The second build pauses at `later_model` until the first has finished.
    """
    parent_connection, child_connection = multiprocessing.Pipe()
    futures = []

    def start_later_build():
        futures.append(
            process_pool.submit(run_paused_build, project, TOMORROW_VARS, later_model, child_connection)
        )
        assert parent_connection.poll(300)

    try:
        earlier_build = project.build(
            "--threads=1",
            **TODAY_VARS,
            on_event=make_model_start_hook(earlier_model, start_later_build),
            check=False,
        )
    finally:
        parent_connection.send("resume")
    success, errors = futures[0].result(300)
    assert success, (earlier_model, later_model, errors)
    assert not earlier_build.success and "a newer build" in earlier_build.errors, (
        earlier_model,
        later_model,
        earlier_build.errors,
    )
    marts = project.read_marts()
    comparison.assert_marts_match(replace(earlier_build, marts=marts), reference.rank_site(**TOMORROW_VARS))
    assert get_history_timestamps(marts) == [YESTERDAY_VARS["as_of"], NEXT_DAY]
    ratings = {row["item_id"]: row["rating"] for row in marts["item_ranks"]}
    assert {
        row["item_id"]: row["rating"] for row in marts["rank_history"] if row["as_of"] == NEXT_DAY
    } == ratings


@pytest.mark.parametrize(
    ("earlier_model", "later_model"),
    [
        ("int_fairrank__item_totals", None),
        ("int_fairrank__counted_votes", "int_fairrank__counted_votes"),
        ("fairrank__item_scores", VALIDATION_MODEL),
        ("fairrank__rank_history", None),
    ],
)
def test_later_of_two_concurrent_builds_wins(postgres_project, process_pool, earlier_model, later_model):
    postgres_project.build(**YESTERDAY_VARS)
    assert_later_build_wins(postgres_project, process_pool, earlier_model, later_model)


def test_build_succeeds_after_killed_build(project):
    project.build(**TODAY_VARS)
    with project.start_dbt("build", **TOMORROW_VARS) as process:
        assert any("START" in line and "item_totals" in line for line in process.stdout)
        process.kill()
    build = project.build(**TOMORROW_VARS)
    build.assert_matches_reference()
    assert get_history_timestamps(build.marts) == [AS_OF, NEXT_DAY]
