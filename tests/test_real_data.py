"""Compares builds of two public data sets with the reference.

They are not in the repository; FAIRRANK_TEST_DATA is the path of their directory.
movietweetings/ is Simon Dooms' MovieTweetings 100K (MIT). stackexchange/ holds the ids, times and scores of
Bicycles Meta from the Stack Exchange data dump of August 2023, by its contributors (CC BY-SA).
"""

import csv
from collections import Counter

import pytest
import reference
from harness import DATA_DIRECTORY

pytestmark = pytest.mark.skipif(
    not DATA_DIRECTORY.is_dir(), reason=f"the public data sets are not in {DATA_DIRECTORY}"
)


def read_csv(name):
    with open(DATA_DIRECTORY / "stackexchange" / name, encoding="utf-8", newline="") as file:
        return [{column: value or None for column, value in row.items()} for row in csv.DictReader(file)]


def read_dat(name, columns):
    lines = (DATA_DIRECTORY / "movietweetings" / name).read_text(encoding="utf-8").splitlines()
    return [dict(zip(columns, line.split("::"), strict=False)) for line in lines]


def test_movietweetings_matches_reference(sql_project):
    votes = read_dat("ratings.dat", ["member_id", "item_id", "score", "voted_at"])
    build = sql_project.build(votes=votes, as_of="2013-09-02")
    assert build.get_ranked_ids()[0] == "0111161"
    assert build.warnings == []
    ratings = [build.items["0111161"][f"{method}_rating"] for method in reference.METHODS]
    assert ratings == pytest.approx([9.350470, 9.068743, 9.183742], abs=5e-7)
    build.assert_matches_reference()


def test_stack_exchange_matches_reference_and_post_scores(project, engine):
    files = {"votes": "votes.csv", "items": "posts.csv", "members": "users.csv"}
    columns = {
        "votes": {"vote_id": "Id", "item_id": "PostId", "score": "Vote", "voted_at": "CreationDate"},
        "items": {
            "item_id": "Id",
            "collection_id": "PostTypeId",
            "owner_id": "OwnerUserId",
            "created_at": "CreationDate",
            "updated_at": "LastEditDate",
        },
        "members": {"member_id": "Id", "last_login_at": "LastAccessDate"},
    }
    rows = {name: read_csv(file) for name, file in files.items()}
    paths = {name: DATA_DIRECTORY / "stackexchange" / file for name, file in files.items()}
    column_mappings = {f"{name}_columns": columns[name] for name in files}
    build = project.build(**(paths if engine == "duckdb" else rows), **column_mappings, as_of="latest")

    standardized_rows = {
        name: [
            {standard_name: row[column] for standard_name, column in columns[name].items()}
            for row in rows[name]
        ]
        for name in files
    }
    build.assert_matches_reference(reference.rank_site(**standardized_rows, as_of="latest"))
    assert Counter(row["reason"] for row in build["excluded_votes"]) == {"unknown_item": 116}
    assert build.warnings == [line for line in build.warnings if "reference an unknown item" in line]
    (high_confidence_post,) = [
        row
        for row in build["item_ranks"]
        if (row["vote_count"], round(27 * (row["average_score"] or 0))) == (27, 25)
    ]
    assert high_confidence_post["site_rank"] <= 20, (
        "expected site_rank <= 20 for the post with 26 upvotes and 1 downvote"
    )
    totals = {key: round(row["vote_count"] * (row["average_score"] or 0)) for key, row in build.items.items()}
    assert totals == {post["Id"]: int(post["Score"]) for post in rows["items"]}
