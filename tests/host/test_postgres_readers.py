"""The documented effects of a build on PostgreSQL readers, and the documented workarounds."""

import pytest
from harness import make_host
from host_site import TODAY_VARS, TOMORROW_VARS

RANKS_TABLE = "main.fairrank__item_ranks"


def test_build_drops_unmanaged_views_and_grants(postgres_project, project_factory, tmp_path):
    host = make_host(tmp_path, models={"fairrank": {"+grants": {"select": ["pg_monitor"]}}})
    (host / "models" / "managed.sql").write_text(
        "select * from {{ ref('fairrank', 'fairrank__item_ranks') }}"
    )
    project = project_factory("postgres", root=host)
    project.build(**TODAY_VARS)
    project.run_query(
        f"create view main.own as select * from {RANKS_TABLE}; "
        f"grant select on {RANKS_TABLE} to pg_signal_backend"
    )
    project.build(**TOMORROW_VARS)

    def has_select_privilege(role):
        return project.run_query(f"select has_table_privilege('{role}', '{RANKS_TABLE}', 'select') as can")[
            0
        ]["can"]

    views = project.run_query("select to_regclass('main.own') as own, to_regclass('main.managed') as managed")
    assert views == [{"own": None, "managed": "main.managed"}]
    assert (has_select_privilege("pg_signal_backend"), has_select_privilege("pg_monitor")) == (False, True)


def test_default_privileges_persist_across_builds(postgres_project):
    postgres_project.run_query("create schema main")
    postgres_project.run_query("alter default privileges in schema main grant select on tables to pg_monitor")
    postgres_project.build(**TODAY_VARS)
    postgres_project.build(**TOMORROW_VARS)
    assert postgres_project.run_query(
        f"select has_table_privilege('pg_monitor', '{RANKS_TABLE}', 'select') as can"
    ) == [{"can": True}]


@pytest.fixture
def reader_cursor(postgres_project):
    postgres_project.build(**TODAY_VARS)
    with postgres_project.warehouse.connect() as cursor:
        yield cursor


def test_open_read_transaction_blocks_build(postgres_project, reader_cursor):
    reader_cursor.execute(f"begin; select count(*) from {RANKS_TABLE}")
    build = postgres_project.build(**TOMORROW_VARS, env={"PGOPTIONS": "-c lock_timeout=1s"}, check=False)
    assert "lock timeout" in build.errors
    assert build.statuses["fairrank__item_ranks"] == "error"


def test_older_snapshot_sees_empty_mart_until_commit(postgres_project, reader_cursor):
    reader_cursor.execute("begin isolation level repeatable read; select 1")
    postgres_project.build(**TOMORROW_VARS)
    reader_cursor.execute(f"select count(*) from {RANKS_TABLE}")
    assert reader_cursor.fetchall() == [(0,)]
    reader_cursor.execute(f"commit; select count(*) from {RANKS_TABLE}")
    assert reader_cursor.fetchall() == [(len(TOMORROW_VARS["items"]),)]
