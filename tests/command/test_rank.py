"""`fairrank rank` from files to a ranking, through the real dbt project."""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import duckdb
import pytest
from fairrank import FairrankError
from fairrank.api import Ranking
from fairrank.cli import app
from fairrank.cli.export import export_table
from fairrank.cli.leaderboards import print_leaderboards
from fairrank.config import load_config
from fairrank.runner.loader import load_plan
from harness import DATA_DIRECTORY
from typer.testing import CliRunner

MOVIES_DIRECTORY = DATA_DIRECTORY / "movietweetings"

VOTES = """\
Bewertungen im März

User ID;Product ID;Stars;Date
ann;007;4,5;03.04.2025
bob;007;3,5;14.04.2025 10:00
bob;7;5;03.04.2025
cy;7;5;04.04.2025
;;;
ann;=1+1;1;05.04.2025
cy;=1+1;zwei;05.04.2025
"""
ITEMS = """\
SKU\tName\tCreated
007\t[bold red]Café[/] :smile:\tMay 31, 2025
7\t"\x1b]0;x\x07Old 'one'\n""best"" {{ 1 + 1 }}"\tJan 1, 2024
=1+1\t@SUM(A1)\tMay 2, 2025
"""


def run_rank_command(*arguments):
    return CliRunner().invoke(app, ["rank", *map(str, arguments)])


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return {row["item_id"]: row for row in csv.DictReader(stream)}


@pytest.fixture(scope="module")
def ranking(tmp_path_factory):
    """With m = 0 and the unweighted method, a rating is the plain average."""
    directory = tmp_path_factory.mktemp("shop")
    (directory / "votes.csv").write_text(VOTES, encoding="cp1252")
    (directory / "items.txt").write_text(ITEMS, encoding="utf-16")
    config = load_config(
        {"votes": str(directory / "votes.csv"), "items": str(directory / "items.txt")},
        read_options=["votes.encoding=cp1252", "items.encoding=utf-16"],
        assignments=["as_of=2025-06-01", "method=unweighted", "prior_votes=0"],
    )
    with warnings.catch_warnings(action="ignore"), Ranking(config) as ranking:
        yield ranking


def test_leaderboards_show_ranks_and_escape_titles(ranking, capsys):
    print_leaderboards(ranking.database([]), row_count=2)
    best_rated, _, fresh = re.split("Trending\n|Fresh\n", capsys.readouterr().out)
    rows = r"^ *(\d) +(\S+) .* (\d\.\d{3}) "
    assert re.findall(rows, best_rated, re.M) == [("1", "7", "5.000"), ("2", "007", "4.000")]
    assert re.search("Fresh score +Age +Rating", fresh)
    assert re.findall(rows + r" +(\d+ \w+) +(\S+)", fresh, re.M) == [
        ("1", "007", "3.871", "24 h", "4.000"),
        ("2", "=1+1", "0.500", "30 days", "1.000"),
    ]
    assert "[bold red]Café[/] :smile:" in best_rated
    assert """?]0;x?Old 'one' "best" {{ 1 + 1 }}""" in best_rated


def test_trending_is_printed_only_with_recent_votes(ranking, tmp_path, capsys):
    print_leaderboards(ranking.database([]), row_count=3)
    trending = capsys.readouterr().out.split("Trending\n")[1].split("Fresh\n")[0]
    expected = ranking.database([]).sql(
        "select item_id, trending_score from fairrank__item_ranks where trending_score > 0 order by 2 desc"
    )
    assert re.findall(r"^ *\d +(\S+) .* (\S+) +\d\.\d{3} +\d+ *$", trending, re.M) == [
        (item, f"{score:.3g}") for item, score in expected.fetchall()
    ]
    (votes := tmp_path / "votes.csv").write_text("item_id,score\na,1\nb,5\nb,4\n")
    assert re.findall("^[A-Z].*", run_rank_command(votes).stdout, re.M) == ["Best rated"]


def test_export_writes_all_rows_and_escapes_formulas_only_in_csv(ranking, tmp_path):
    columns = ranking.table().columns
    for name in ("it's.csv", "ranks.JSON", "ranks.parquet"):
        export_table(ranking.table(), tmp_path / name)
    from_csv = read_csv(tmp_path / "it's.csv")
    from_json = json.loads((tmp_path / "ranks.JSON").read_text(encoding="utf-8"))
    from_parquet = duckdb.read_parquet(str(tmp_path / "ranks.parquet"))

    assert list(from_csv) == ["7", "007", "'=1+1"]
    assert from_csv["'=1+1"]["title"] == "'@SUM(A1)"
    assert [(row["item_id"], row["rating"]) for row in from_json] == [("7", 5), ("007", 4), ("=1+1", 1)]
    assert from_parquet.select("item_id, title").fetchall()[2] == ("=1+1", "@SUM(A1)")
    assert list(from_csv["7"]) == list(from_json[0]) == from_parquet.columns == columns
    assert len(list(tmp_path.iterdir())) == 3


def test_run_with_config_file_writes_only_output_file(tmp_path, monkeypatch, subprocess_compiler):
    directory = tmp_path / """Bob's "data" [1] {{ x }}"""
    for name in (directory, tmp_path / "temporary", tmp_path / "current"):
        name.mkdir()
    (directory / "totals.csv").write_text(
        'product,"it\'s ""{{ stars }}""",count\nmug,5,1\nmug,1,3\ncap,4,1200\ncap,four,1\n'
    )
    config = directory / "fairrank.yml"
    config.write_text("""votes: totals.csv\nvotes_columns:\n  score: it's "{{ stars }}"\n""")
    monkeypatch.chdir(tmp_path / "current")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.setenv("FAIRRANK_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("DBT_TARGET", "of_another_project")
    monkeypatch.setenv("FAIRRANK_DB", "of_another_build.duckdb")

    result = run_rank_command("--config", config, "--output", "ranks.csv")

    assert (result.exit_code, result.stdout) == (0, ""), result.stderr
    assert '"product" to item_id' in result.stderr
    assert re.search(r'^warning: .*"four"', result.stderr, re.M)
    ranks = read_csv(Path("ranks.csv"))
    averages = {item: (float(row["average_score"]), int(row["vote_count"])) for item, row in ranks.items()}
    assert averages == {"cap": (4, 1200), "mug": (2, 4)}
    assert (os.listdir(), os.listdir(tmp_path / "temporary")) == (["ranks.csv"], [])
    assert sorted(os.listdir(directory)) == ["fairrank.yml", "totals.csv"]


@pytest.mark.skipif(
    not MOVIES_DIRECTORY.exists(), reason="the MovieTweetings data is not beside this checkout"
)
def test_movietweetings_original_files_are_ranked():
    result = run_rank_command(
        *(MOVIES_DIRECTORY / "ratings.dat", "--read", "votes.names=user,movie,rating,timestamp"),
        *("--items", MOVIES_DIRECTORY / "movies.dat", "--read", "items.names=id,title,genres"),
        *("--set", "as_of=2013-09-02", "--top", "1"),
    )
    assert re.search(r"1 +0111161 +The Shawshank Redemption \(1994\) +9\.184 ", result.stdout), result.stderr
    assert "Fresh" not in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "no file matches"),
        (["."], "is a directory"),
        (["book.xlsx"], "as a workbook"),
        (["votes.csv", "--config", "absent.yml"], "cannot read absent.yml"),
        (["votes.csv", "--output", "ranks.xlsx"], "must be one of .csv, .tsv"),
        (["votes.csv", "--output", "votes.csv"], "would overwrite the votes file"),
        (["votes.csv", "--column", "score=\x1b[2J"], 'no column "?[2J"'),
        (["votes.csv", "--set", "half_life=7"], '"half_life" is not a setting. Did you mean half_life_days'),
    ],
)
def test_error_prints_one_line_and_sets_exit_code(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("votes.csv").write_text("item_id,score\na,1\n")
    Path("book.xlsx").write_bytes(b"PK\x03\x04")
    result = run_rank_command(*arguments)
    *info_messages, error = result.stderr.splitlines()
    assert (result.exit_code > 0, result.stdout) == (True, "")
    assert error.startswith("error: ") and message in error
    assert info_messages in (
        [],
        ['votes: mapped "item_id" to item_id, "score" to score; no member_id, so every vote is anonymous.'],
    )


def test_setting_error_crosses_compiler_process_with_code_and_values(subprocess_compiler):
    with pytest.raises(FairrankError) as raised:
        load_plan({"half_life": 7}, {})
    assert (raised.value.code, raised.value.values["suggestion"]) == ("unknown_setting", "half_life_days")


def test_option_suggested_for_headerless_ban_file_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("votes.csv").write_text("member_id,item_id,score\nann,a,1\nbob,a,5\ncy,a,4\n")
    Path("banned.csv").write_text("ann\n")
    arguments = ["votes.csv", "--set", "banned_members=banned.csv"]
    assert run_rank_command(*arguments).stderr.endswith("in order: --read banned_members.names=member_id.\n")
    assert (
        "1 banned_member." in run_rank_command(*arguments, "--read", "banned_members.names=member_id").stderr
    )


@pytest.mark.parametrize("limit", ["lots", "2", "2 gigs"])
def test_invalid_memory_limit_is_reported(tmp_path, monkeypatch, limit):
    monkeypatch.setenv("FAIRRANK_MEMORY_LIMIT", limit)
    (votes := tmp_path / "votes.csv").write_text("item_id,score\na,1\n")
    assert f'FAIRRANK_MEMORY_LIMIT is "{limit}", but must be a size' in run_rank_command(votes).stderr


def test_help_imports_neither_dbt_nor_duckdb():
    command = [sys.executable, "-X", "importtime", "-m", "fairrank", "rank", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--column" in result.stdout
    assert not re.search(r"\| +(dbt|duckdb)$", result.stderr, re.M)
