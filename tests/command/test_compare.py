"""`fairrank compare` and `Ranking.compare`."""

import csv
import os
import threading
from datetime import datetime

import fairrank
import polars
import pytest
from fairrank.cli import app
from fairrank.cli.comparison_output import print_comparison
from fairrank.config import load_config, override_config
from typer.testing import CliRunner

# Without a prior, the single 5 of "=fluke" leads. With the default prior, "solid" does.
VOTES = "item_id,score,voted_at\n" + "".join(
    f"{item_id},{score},2025-05-31\n" * vote_count
    for item_id, score, vote_count in [("=fluke", 5, 1), ("solid", 4.5, 40), ("poor", 2, 40), ("bad", 1, 40)]
)
ITEMS = """\
item_id,title,collection_id,created_at
=fluke,[bold]Fluke\x1b[2J,mugs,2025-05-01
solid,Solid,mugs,2025-05-01
poor,Poor,mugs,2025-05-01
bad,Bad,mugs,2025-05-01
"""


@pytest.fixture
def inputs(tmp_path):
    (tmp_path / "votes.csv").write_text(VOTES)
    (tmp_path / "items.csv").write_text(ITEMS)
    return [tmp_path / "votes.csv", "--items", tmp_path / "items.csv"]


def run_compare_command(*arguments, exit_code=0):
    result = CliRunner().invoke(app, ["compare", *map(str, arguments)])
    assert result.exit_code == exit_code, result.output
    return result


def split_lines(text):
    """Return the non-empty lines with single spaces, without the tables' rules."""
    return [" ".join(line.split()) for line in text.splitlines() if line.strip(" ─")]


def read_csv(path):
    with path.open(newline="") as stream:
        return {row["item_id"]: row for row in csv.DictReader(stream)}


def test_command_prints_list_changes_and_escapes_text(inputs, tmp_path):
    options = ["--set", "as_of=2025-06-01", "--with", "prior_votes=0", "--top", 1, "-o", tmp_path / "out.csv"]
    result = run_compare_command(*inputs, *options)
    lines = split_lines(result.stdout)
    assert lines[:9] == [
        "Best rated in mugs, top 1: 1 in, 1 out, 0 moved within it",
        "Change Item Title Before After",
        "enters =fluke [bold]Fluke?[2J 2 1",
        "leaves solid Solid 1 2",
        "Trending in mugs, top 1: no change",
        "Fresh in mugs, top 1: 1 in, 1 out, 0 moved within it",
        "Change Item Title Before After",
        "enters =fluke [bold]Fluke?[2J 2 1",
        "leaves solid Solid 1 2",
    ]
    assert lines[9] == "Largest moves in Best rated: 2 of 4 items moved, 0 newly ranked, 0 no longer ranked"
    assert lines[11].startswith("=fluke [bold]Fluke?[2J 2 1 +1 ") and lines[11].endswith(" 5.000")
    assert result.stderr.count("items: ") == 1

    rows = read_csv(tmp_path / "out.csv")
    assert {item_id: row["rating_rank_change"] for item_id, row in rows.items()} == {
        "'=fluke": "1",
        "solid": "-1",
        "poor": "0",
        "bad": "0",
    }


@pytest.mark.parametrize("as_of", ["now", "latest"])
def test_both_rankings_have_one_as_of(inputs, tmp_path, as_of):
    run_compare_command(
        *inputs, "--set", f"as_of={as_of}", "--with", "prior_votes=0", "-o", tmp_path / "o.csv"
    )
    for row in read_csv(tmp_path / "o.csv").values():
        assert row["discount_factor_before"] == row["discount_factor_after"] != "1.0"


def test_overridden_as_of_applies_to_second_ranking(inputs):
    result = run_compare_command(*inputs, "--set", "as_of=2025-06-01", "--with", "as_of=2026-06-01")
    assert "Trending in mugs, top 10: 0 in, 2 out" in result.stdout
    assert "Best rated in mugs, top 10: no change" in result.stdout


def test_piped_votes_and_config_are_read_once(inputs, tmp_path):
    contents = {"votes": VOTES, "config": f"items: {inputs[2]}\nas_of: 2025-06-01\n"}
    for name, content in contents.items():
        os.mkfifo(tmp_path / name)
        threading.Thread(target=(tmp_path / name).write_text, args=[content], daemon=True).start()
    result = run_compare_command(
        tmp_path / "votes", "--config", tmp_path / "config", "--with", "prior_votes=0"
    )
    assert result.stderr.count("Counted 121 of 121 votes") == 2


def test_item_that_changes_collection_leaves_one_list_and_enters_another(inputs, tmp_path):
    (path := tmp_path / "moved.csv").write_text(ITEMS.replace("Solid,mugs", "Solid,jugs\x1b"))
    result = run_compare_command(*inputs, "--set", "as_of=2025-06-01", "--with", f"items={path}")
    lines = split_lines(result.stdout)
    assert lines[0].startswith("Best rated overall, top 10: ")
    for heading, row in [
        ("Best rated in mugs, top 10: 0 in, 1 out, 2 moved within it", "leaves solid Solid 1 -"),
        ("Best rated in jugs?, top 10: 1 in, 0 out, 0 moved within it", "enters solid Solid - 1"),
    ]:
        assert lines[lines.index(heading) + 2] == row


def test_only_changed_collections_are_printed_of_many(capsys):
    item_ids = [f"i{n}" for n in range(24)]
    items = polars.DataFrame({"item_id": item_ids, "collection_id": [f"c{n // 2:02}" for n in range(24)]})
    scores = [5.0, 1.0] * 12
    before, after = (
        fairrank.rank(polars.DataFrame({"item_id": item_ids * 2, "score": scores * 2}), items=items)
        for scores in (scores, [*scores[:-2], 1.0, 5.0])
    )
    print_comparison(before.compare(after), row_count=1)
    output = capsys.readouterr()
    assert [line for line in split_lines(output.out) if " in c" in line] == [
        "Best rated in c11, top 1: 1 in, 1 out, 0 moved within it"
    ]
    assert "changes in 1 of 12 collections" in output.err


@pytest.mark.parametrize(
    ("options", "exit_code", "message"),
    [
        ([], 2, "--with"),
        (["--with", "prior_votes"], 2, "expected KEY=VALUE"),
        (["--with", "votes="], 2, "votes is required"),
        (["--with", "schema=sellers"], 1, "schema applies only to `dbt build`"),
        (["--with", "banned_members=bans.csv", "-o", "bans.csv"], 2, "overwrite the banned_members file"),
    ],
)
def test_invalid_option_fails_before_ranking(inputs, tmp_path, monkeypatch, options, exit_code, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bans.csv").write_text("member_id\nann\n")
    result = run_compare_command(*inputs, *options, exit_code=exit_code)
    assert message in result.stderr and "Counted" not in result.stderr


def test_overrides_equal_options_and_merge_columns():
    paths, read_options = {"votes": "votes.csv", "items": "items.csv"}, ["names=a,b", "delimiter=tab"]
    config = load_config(paths, ["score=a"], read_options, ["min_votes=2", "anonymous_ids=[007]"])
    overrides = ["min-votes=5", "votes_columns={weight: b}", "items=", "banned_members=007.csv"]
    assert override_config(config, overrides) == load_config(
        {"votes": "votes.csv", "banned_members": "007.csv"},
        ["score=a", "weight=b"],
        [f"votes.{option}" for option in read_options],
        ["min_votes=5", "anonymous_ids=[007]"],
    )


def test_comparison_has_items_of_either_ranking_and_outlives_other():
    before, after = (
        fairrank.rank(polars.DataFrame({"item_id": ids, "score": scores}), as_of=datetime(2025, 6, 1))
        for ids, scores in [([1, 1, 2, 2], [5.0, 5, 1, 1]), ([2, 2, 10, 10], [5.0, 5, 1, 1])]
    )
    comparison = before.compare(after)
    after.close()
    columns = "item_id, rating_rank_before, rating_rank_after, rating_rank_change, average_score_after"
    assert comparison.select(columns).fetchall() == [
        (2, 2, 1, 1, 5),
        (10, None, 2, None, 1),
        (1, 1, None, None, None),
    ]
    assert before.compare(before).select("rating_rank_change").fetchall() == [(0,), (0,)]
    with pytest.raises(fairrank.FairrankError, match="closed"):
        before.compare(after)
    with pytest.raises(fairrank.FairrankError, match="other is a DuckDBPyRelation"):
        before.compare(comparison)
