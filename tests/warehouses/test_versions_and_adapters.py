"""The oldest and newest dbt versions, the self-check's exit status, and an adapter without a dialect."""

import json
import re

import duckdb
import pytest
from warehouse_support import (
    ENVIRONMENTS_DIRECTORY,
    ISOLATION_MARKS,
    assert_self_check_passed,
    create_host_project,
    run_command,
    run_self_check,
)

pytestmark = ISOLATION_MARKS

# dbt 2 would otherwise download libduckdb. Its pre-releases fail every version range check.
DBT_2_ENV = {"LD_LIBRARY_PATH": ENVIRONMENTS_DIRECTORY / "libduckdb/lib", "DBT_VERSION_CHECK": "false"}
ENV_BY_VERSION = {"dbt-1.10": {}, "python-3.14": {}, "dbt-2": DBT_2_ENV}


@pytest.fixture
def database_path(tmp_path):
    return tmp_path / "shop.duckdb"


@pytest.mark.parametrize("environment", ENV_BY_VERSION)
def test_self_check_passes_and_drops_its_tables(environment, database_path):
    assert_self_check_passed(
        run_self_check(
            environment, "duckdb", "--threads=1", FAIRRANK_DB=database_path, **ENV_BY_VERSION[environment]
        )
    )
    with duckdb.connect(database_path) as connection:
        assert connection.sql("select table_name from information_schema.tables").fetchall() == []


def test_self_check_fails_and_reports_mismatch(database_path):
    result = run_self_check(
        "dbt-2", "duckdb", "--vars", "{fairrank_half_life_days: 31}", FAIRRANK_DB=database_path, **DBT_2_ENV
    )
    assert result.returncode == 1
    assert re.search("fairrank__item_ranks .*'item_id': 1[,}].*: discount_factor is 0[.]", result.stdout)


def build_on_dbt_2(project_directory, votes, *options, **env):
    """Build the self-check's project with `votes` as its only input, and return dbt's output."""
    inputs = ["members", "items", "item_tags", "vote_exclusions", "banned_members", "dismissed_alerts"]
    settings = {f"fairrank_{name}": "" for name in inputs} | {
        "fairrank_votes": votes,
        "fairrank_votes_columns": {"score": "stars"},
        "fairrank_id_types": {},
        "fairrank_prior_votes": 1.5,
        "fairrank_response_rate_weight": None,
    }
    options += ("--project-dir", project_directory, "--profile", "warehouses", "--vars", json.dumps(settings))
    result = run_command("dbt-2", "dbt", "build", *options, **env, **DBT_2_ENV)
    assert result.returncode == 0, result.stdout[-6000:]
    return result.stdout


def fetch_rows(env, sql):
    with duckdb.connect(env["FAIRRANK_DB"]) as connection:
        return connection.execute(f"use {env['FAIRRANK_CHECK_SCHEMA']}; {sql}").fetchall()


def test_dbt_2_ranks_file_with_invalid_vote_and_warns(database_path, tmp_path):
    votes = tmp_path / "votes [1].csv"
    votes.write_text("member_id,item_id,stars\nann,mug,5\nbob,mug,4\nann,cup,2\nbob,cup,four\n")
    env = create_host_project(tmp_path / "host") | {"FAIRRANK_DB": database_path}
    output = build_on_dbt_2(tmp_path / "host", str(votes).replace("[", "[[]"), **env)
    assert "1 of 4 rows have an unparsable score" in output
    ranks = fetch_rows(env, "select item_id from fairrank__item_ranks order by site_rank")
    assert ranks == [("mug",), ("cup",)]


def test_dbt_2_records_nothing_from_sample(database_path, tmp_path):
    env = create_host_project(host := tmp_path / "host") | {"FAIRRANK_DB": database_path}
    (host / "models/raw_votes.sql").write_text(
        "{{ config(event_time='voted_at') }} select n as member_id, n % 2 as item_id, 1 + n % 5 as stars, "
        "timestamp '2025-05-01' + to_days(n) as voted_at from range(20) as numbers (n)"
    )
    # dbt filters the rows here, so the package's own ref() renders as a plain table name.
    (host / "models/shop_votes.sql").write_text("select * from {{ ref('raw_votes') }}")
    votes, sample = "ref('fairrank_self_check', 'shop_votes')", "{'start': '2025-05-06', 'end': '2025-06-01'}"

    def fetch_stored_rows():
        tables = ["fairrank__rank_history", "int_fairrank__input_sizes"]
        return [fetch_rows(env, f"select * from {table} order by all") for table in tables]

    build_on_dbt_2(host, votes, **env)
    stored_rows = fetch_stored_rows()
    assert all(stored_rows)
    for options, sample_env in [([f"--sample={sample}"], {}), ([], {"DBT_ENGINE_SAMPLE": sample})]:
        build_on_dbt_2(host, votes, *options, **env, **sample_env)
        assert fetch_rows(env, "select rows_read from fairrank__run_summary") == [(15,)]
        assert fetch_stored_rows() == stored_rows


def test_redshift_is_rejected_despite_inheriting_from_postgres(tmp_path):
    options = ["--project-dir", tmp_path, "--profile", "warehouses", "--target", "redshift"]
    command = [
        "dbt",
        "compile",
        "--no-populate-cache",
        "--select",
        "int_fairrank__build_parameters",
        *options,
    ]
    result = run_command("redshift", *command, **create_host_project(tmp_path))
    assert result.returncode != 0
    assert (
        "the adapter redshift is not supported. fairrank runs on duckdb, postgres, snowflake" in result.stdout
    )
    assert "write redshift__get_dialect" in result.stdout
