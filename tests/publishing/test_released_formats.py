"""The storage formats of earlier releases open completely, and their history is continued.

Each archive has synthetic votes and items, and the directory to which that release's `fairrank refresh`
published them as of the last days of March, April and May 2025. It also has a database from that release's
`dbt build`. Release 0.2.1 wrote format version 1, and 0.3.0 wrote version 2.
"""

import re
import shutil
import tarfile
from datetime import datetime
from pathlib import Path

import duckdb
import pytest
import warehouses
from fairrank.errors import FairrankError, FairrankWarning
from fairrank.publish.reader import open_published_ranking
from fairrank.publish.upgrade import load_contracts
from scheduled_site import invoke_cli

LAST_AS_OF, NEXT_AS_OF = datetime(2025, 5, 31), datetime(2025, 6, 1)
ITEM_COUNT = 8
HISTORY_TABLE = "fairrank__rank_history"
DBT_DATABASE_PATHS = {"0.2.1": "ranks/.work/fairrank.duckdb", "0.3.0": "fairrank.duckdb"}


def read_rows(path):
    with duckdb.connect() as database:
        return warehouses.fetch_rows(database, f"from '{path}' order by all")


def read_published_mart(directory, name):
    return read_rows(directory / "ranks" / "parquet" / f"fairrank__{name}.parquet")


def run_successfully(*arguments):
    result = invoke_cli(*arguments)
    assert result.exit_code == 0, result.output
    return result.output


def extract_release(release, directory):
    """Also append a vote at NEXT_AS_OF, and return the path of the dbt database."""
    with tarfile.open(Path(__file__).with_name(f"released-{release}.tar.xz")) as archive:
        archive.extractall(directory, filter="data")
    with open(directory / "votes.csv", "a") as file:
        file.write(f"m1,i1,5,{NEXT_AS_OF}\n")
    return directory / DBT_DATABASE_PATHS[release]


def assert_history_continued(stored_history, history, changes):
    assert len(stored_history) == 3 * ITEM_COUNT
    earlier_rows = [
        {name: row[name] for name in stored_history[0]} for row in history if row["as_of"] != NEXT_AS_OF
    ]
    assert sorted(earlier_rows, key=repr) == sorted(stored_history, key=repr)
    assert len(history) == len(stored_history) + ITEM_COUNT
    last_ranks = {row["item_id"]: row["rating_rank"] for row in stored_history if row["as_of"] == LAST_AS_OF}
    assert {row["item_id"]: row["previous_rating_rank"] for row in changes} == last_ranks
    assert {row["effective_votes"] is None for row in history if row["as_of"] != NEXT_AS_OF} == {True}
    assert {row["effective_votes"] is None for row in history if row["as_of"] == NEXT_AS_OF} == {False}
    assert {(row["previous_site_rank_value"], row["site_rank_cause"]) for row in changes} == {(None, None)}


def assert_marts_match_contracts(database):
    for mart, column_types in load_contracts().items():
        relation = database.table(mart)
        assert dict(zip(relation.columns, relation.types, strict=True)) == {
            column: duckdb.sqltype(sql_type) for column, sql_type in column_types.items()
        }


@pytest.mark.parametrize("release", DBT_DATABASE_PATHS)
def test_upgrade_preserves_stored_values_and_fills_missing_columns_with_null(release, tmp_path):
    dbt_database_path = extract_release(release, tmp_path)
    for path in tmp_path / "ranks", tmp_path / "ranks" / "fairrank.duckdb", dbt_database_path:
        with open_published_ranking(path) as database:
            assert_marts_match_contracts(database)
            assert len(database.table("fairrank__item_explanations")) == ITEM_COUNT

    with open_published_ranking(tmp_path / "ranks") as database:
        for mart, column_types in load_contracts().items():
            parquet_path = tmp_path / "ranks" / "parquet" / f"{mart}.parquet"
            stored_rows = read_rows(parquet_path) if parquet_path.exists() else []
            expected_rows = [dict.fromkeys(column_types) | row for row in stored_rows]
            rows = warehouses.fetch_rows(database, f"from {mart}")
            assert sorted(rows, key=repr) == sorted(expected_rows, key=repr), mart


@pytest.mark.parametrize("release", DBT_DATABASE_PATHS)
def test_commands_read_released_publication_and_refresh_continues_it(release, tmp_path):
    extract_release(release, tmp_path)
    publication_directory, votes_path = tmp_path / "ranks", tmp_path / "votes.csv"
    stored_history = read_published_mart(tmp_path, "rank_history")
    limits = "--max-age-hours=1e6", "--max-quiet-hours=1e6"
    assert run_successfully("status", publication_directory, *limits).startswith("fresh")
    database_path = publication_directory / "fairrank.duckdb"
    assert "Item 3" in run_successfully("explain", "i3", "--database", database_path)
    run_successfully("report", publication_directory, "--output", tmp_path / "report.html")
    assert (tmp_path / "report.html").exists()

    options = ["--items", tmp_path / "items.csv", "--set=as_of=latest", "--publish", publication_directory]
    truncated_path = tmp_path / "truncated.csv"
    truncated_path.write_text("".join(votes_path.read_text().splitlines(keepends=True)[:9]))
    assert invoke_cli("refresh", truncated_path, *options).exit_code == 3
    run_successfully("refresh", votes_path, *options)
    assert_history_continued(
        stored_history, *(read_published_mart(tmp_path, name) for name in ("rank_history", "rank_changes"))
    )


@pytest.mark.parametrize("release", DBT_DATABASE_PATHS)
def test_copied_dbt_database_keeps_its_history_and_metrics(release, tmp_path):
    dbt_database_path, directory = extract_release(release, tmp_path), tmp_path / "migrated"
    directory.mkdir()
    shutil.copy(dbt_database_path, directory)
    options = ["--items", tmp_path / "items.csv", "--set=as_of=latest", "--publish", directory]
    run_successfully("refresh", tmp_path / "votes.csv", *options)
    with duckdb.connect(dbt_database_path) as database:
        assert database.sql(f"""
            select distinct as_of from '{directory}/parquet/{HISTORY_TABLE}.parquet'
            except select as_of from {HISTORY_TABLE}""").fetchall() == [(NEXT_AS_OF,)]
        assert (
            len(database.sql(f"select distinct as_of from '{directory}/parquet/{HISTORY_TABLE}.parquet'")) > 1
        )
        if release == "0.3.0":
            stored_metrics = set(database.table("int_fairrank__input_sizes").fetchall())
            assert (
                set()
                < stored_metrics
                < set(database.read_parquet(f"{directory}/parquet/.input_sizes").fetchall())
            )


def test_commands_read_database_without_disabled_groups(tmp_path):
    database_path = extract_release("0.3.0", tmp_path)
    with duckdb.connect(database_path) as database:
        for name in "rank_history", "rank_changes", "alerts", "alert_votes":
            database.execute(f"drop table fairrank__{name}")
    assert "Item 3" in run_successfully("explain", "i3", "--database", database_path)
    run_successfully("report", database_path, "--output", tmp_path / "report.html")
    assert "Checked: new accounts" not in (tmp_path / "report.html").read_text()


def test_view_over_moved_file_is_empty_with_warning(tmp_path):
    database_path, source_path = extract_release("0.3.0", tmp_path), tmp_path / "source.parquet"
    with duckdb.connect(database_path) as database:
        database.execute(f"""
            copy fairrank__item_histograms to '{source_path}';
            drop table fairrank__item_histograms;
            create view fairrank__item_histograms as from '{source_path}'""")
    with open_published_ranking(database_path) as database:
        assert len(database.table("fairrank__item_histograms")) > 0

    source_path.unlink()
    with (
        pytest.warns(FairrankWarning, match="fairrank__item_histograms"),
        open_published_ranking(database_path) as database,
    ):
        assert_marts_match_contracts(database)
        assert len(database.table("fairrank__item_histograms")) == 0
        assert len(database.table("fairrank__item_ranks")) == ITEM_COUNT


@pytest.mark.parametrize(
    ("name", "expected_code"),
    [("missing.duckdb", "ranking_not_found"), ("votes.csv", "invalid_database"), (".", "no_ranking")],
)
def test_path_without_ranking_is_rejected(name, expected_code, tmp_path):
    (tmp_path / "votes.csv").write_text("item_id,score\n7,5\n")
    with pytest.raises(FairrankError) as raised, open_published_ranking(tmp_path / name):
        pass
    expected_values = {"path": tmp_path / name} | ({"location": ""} if expected_code == "no_ranking" else {})
    assert (raised.value.code, raised.value.values) == (expected_code, expected_values)


def test_dbt_build_continues_released_history(project, engine, tmp_path):
    dbt_database_path = extract_release("0.2.1", tmp_path)
    stored_history = read_published_mart(tmp_path, "rank_history")
    if engine == "duckdb":
        shutil.copy(dbt_database_path, project.warehouse.path)
    else:
        project.write_input("history", stored_history)
        project.run_query(
            f"create schema main; create table main.{HISTORY_TABLE} as select * from raw.history"
        )
    inputs = {name: read_rows(tmp_path / f"{name}.csv") for name in ("votes", "items")}
    build = project.build(**inputs, as_of="latest")
    build.assert_matches_reference()
    assert_history_continued(stored_history, build["rank_history"], build["rank_changes"])


@pytest.mark.parametrize("release", DBT_DATABASE_PATHS)
def test_moves_from_released_ranking_have_no_cause_until_second_refresh(release, tmp_path):
    extract_release(release, tmp_path)
    directory, votes_path = tmp_path / "ranks", tmp_path / "votes.csv"

    def explain_largest_climb():
        change = max(read_published_mart(tmp_path, "rank_changes"), key=lambda row: row["rating_rank_change"])
        output = run_successfully("explain", change["item_id"], "--database", directory)
        move = f"Best rated: From #{change['previous_rating_rank']} to #{change['rating_rank']}. "
        return " ".join(output.split()).partition(move)[2]

    def publish_votes_for_last_item(day):
        last = max(read_published_mart(tmp_path, "item_ranks"), key=lambda row: row["rating_rank"])
        with votes_path.open("a") as file:
            file.writelines(
                f"m{number},{last['item_id']},5,2025-06-0{day} 00:00:00\n" for number in range(1, 30)
            )
        options = ["--items", tmp_path / "items.csv", "--set=as_of=latest", "--publish", directory]
        run_successfully("refresh", votes_path, *options)

    no_cause = re.compile(r"Then \d+ votes, now \d+ votes\. The earlier ranking does not record enough")
    assert no_cause.match(explain_largest_climb())
    publish_votes_for_last_item(2)
    assert no_cause.match(explain_largest_climb())
    publish_votes_for_last_item(3)
    assert re.match(r"It gained \d+ votes that average 5.00.*, and its rating rose", explain_largest_climb())
