"""Builds on Spark preserve the rank history, although its tables support neither deletes nor transactions."""

from datetime import datetime, timedelta

import pytest
from harness import AS_OF, make_host, subtract_days
from spark_cluster import SPARK_MARKS

pytestmark = SPARK_MARKS


@pytest.fixture(scope="module")
def history_host(spark_project_factory, tmp_path_factory):
    return spark_project_factory(make_host(tmp_path_factory.mktemp("history_host")))


@pytest.fixture
def spark_project(history_host):
    history_host.run_query(f"drop schema if exists {history_host.schema} cascade")
    history_host.run_query(f"create schema {history_host.schema}")
    return history_host


def record_ranking(spark_project, as_of, *arguments, rating="4d", recorded_at=None, **settings):
    """Run only the history model on a one-item ranking. `rating` is a SQL expression."""
    started_at = recorded_at or datetime.now()
    for name in "build_parameters", "validated_build":
        spark_project.run_query(f"""
            create or replace view {spark_project.schema}.int_fairrank__{name} as
            select timestamp_ntz '{started_at}' as started_at, false as is_partial_input,
                false as is_history_only, timestamp_ntz '{as_of}' as as_of,
                '' as build_id, timestamp_ntz '{AS_OF}' as written_at""")
    spark_project.run_query(f"""
        create or replace view {spark_project.schema}.fairrank__item_ranks as
        select timestamp_ntz '{as_of}' as as_of, 'mug' as item_id, 'default' as collection_id,
            id as vote_count, {rating} as rating, id as rating_rank, id as site_rank, id as discounted_rank,
            4d as average_score, 3d as rating_low, 4d as site_rating, 3d as site_rating_low,
            timestamp_ntz '{as_of}' as item_time, 1d as owner_factor, 4d as discounted_rating
        from range(1, 2)""")
    spark_project.run_query(f"""
        create or replace view {spark_project.schema}.fairrank__item_scores as
        select 'mug' as item_id, 4d as guarded_score, 1d as guarded_weight_sum""")
    return spark_project.run_dbt("run", "--select=fairrank__rank_history", *arguments, **settings)


def get_history_ratings(build):
    return sorted((row["as_of"], row["rating"]) for row in build["rank_history"])


@pytest.mark.parametrize(
    ("first_fixture", "second_fixture"),
    [("dirty_builds", "million_vote_builds"), ("demo_builds", "next_day_builds")],
)
def test_second_build_appends_history_with_or_without_full_refresh(first_fixture, second_fixture, request):
    before, after = (
        request.getfixturevalue(name).spark_marts["rank_history"] for name in (first_fixture, second_fixture)
    )
    assert [row for row in after if row["as_of"] == before[0]["as_of"]] == before
    assert len({row["as_of"] for row in after}) == 2


def test_rerun_replaces_ranking_only_after_successful_write(spark_project):
    record_ranking(spark_project, subtract_days(1))
    stored_history = record_ranking(spark_project, AS_OF)["rank_history"]

    failed = record_ranking(
        spark_project, AS_OF, "--full-refresh", rating="if(id = 1, raise_error('lost'), 5d)", check=False
    )
    assert not failed.success and "lost" in failed.errors
    assert failed["rank_history"] == stored_history

    assert get_history_ratings(record_ranking(spark_project, AS_OF, rating="5d")) == [
        (subtract_days(1), 4),
        (AS_OF, 5),
    ]


def test_ranking_recorded_twice_is_deduplicated(spark_project):
    record_ranking(spark_project, AS_OF, recorded_at=AS_OF)
    assert get_history_ratings(record_ranking(spark_project, AS_OF, recorded_at=AS_OF, rating="5d")) == [
        (AS_OF, 5)
    ]


def test_next_build_deletes_expired_ranking(spark_project):
    record_ranking(spark_project, subtract_days(2), recorded_at=datetime.now() - timedelta(days=100))
    record_ranking(spark_project, subtract_days(1))
    record_ranking(spark_project, AS_OF)
    assert get_history_ratings(record_ranking(spark_project, AS_OF)) == [(subtract_days(1), 4), (AS_OF, 4)]


def test_history_from_earlier_release_gains_missing_columns(spark_project):
    schema = spark_project.schema
    spark_project.run_query(f"""
        create table {schema}.fairrank__rank_history using parquet partitioned by (recorded_at) as
        select timestamp_ntz '{subtract_days(1)}' as as_of, 'mug' as item_id,
            timestamp_ntz '{AS_OF}' as recorded_at""")
    record_ranking(spark_project, AS_OF)
    now = datetime.now()
    record_ranking(spark_project, AS_OF, rating="5d", recorded_at=now)
    assert get_history_ratings(record_ranking(spark_project, AS_OF, rating="5d", recorded_at=now)) == [
        (subtract_days(1), None),
        (AS_OF, 5),
    ]
