"""The items role is_listed, and the Trending and Fresh ranks across collections."""

import math
import random

import fairrank
import polars
import pytest
from harness import AS_OF, make_vote, subtract_days

ITEM_IDS = [f"i{index}" for index in range(12)]
HIDDEN_ID = "i3"


def generate_site(hidden_flag):
    rng = random.Random(5)
    scores = {HIDDEN_ID: [4, 5], "i0": [1], "i1": [1, 2]}
    return {
        "votes": [
            make_vote(f"m{member}", item_id, rng.choice(scores.get(item_id, [2, 3, 4, 5])), subtract_days(1))
            | {"segment": "food"}
            for member in range(25)
            for item_id in rng.sample(ITEM_IDS, rng.randint(2, 9))
        ],
        "items": [
            {
                "item_id": item_id,
                "collection_id": "ab"[index % 2],
                "owner_id": f"seller {index % 3}",
                "created_at": subtract_days(40 * index),
                "is_listed": hidden_flag if item_id == HIDDEN_ID else [None, "yes", "1"][index % 3],
            }
            for index, item_id in enumerate(ITEM_IDS)
        ],
        "item_tags": [{"item_id": item_id, "tag": "all"} for item_id in ITEM_IDS],
        "as_of": AS_OF,
        "similarity": True,
    }


@pytest.fixture(scope="module")
def listed_build(project_factory, sql_engine):
    return project_factory(sql_engine).build(**generate_site(None))


@pytest.fixture(scope="module")
def hidden_build(project_factory, sql_engine):
    return project_factory(sql_engine).build(**generate_site("false"))


def find_ranks(build):
    """Return (mart, column) for each rank that the hidden item has."""
    return {
        (mart, column)
        for mart in ("item_ranks", "segment_ranks", "tag_ranks", "item_windows", "live_top", "rank_history")
        for row in build[mart]
        for column, value in row.items()
        if row["item_id"] == HIDDEN_ID and column.endswith("_rank") and value
    }


def test_unlisted_item_has_no_rank_in_any_mart(listed_build, hidden_build):
    assert len(find_ranks(listed_build)) >= 16
    assert find_ranks(hidden_build) == set()
    hidden_build.assert_matches_reference()


def test_unlisted_item_is_not_a_similar_item(listed_build, hidden_build):
    assert HIDDEN_ID in {row["similar_item_id"] for row in listed_build["similar_items"]}
    assert HIDDEN_ID not in {row["similar_item_id"] for row in hidden_build["similar_items"]}


def test_unlisted_item_changes_no_rating_or_order(listed_build, hidden_build):
    for mart in ("item_ratings", "member_ratios", "collection_averages", "owner_ranks"):
        assert hidden_build[mart] == listed_build[mart]
    expected = [item_id for item_id in listed_build.get_ranked_ids("site_rank") if item_id != HIDDEN_ID]
    assert hidden_build.get_ranked_ids("site_rank") == expected


def test_negative_trend_has_no_trending_rank(listed_build):
    trends = {item_id: row["trending_score"] for item_id, row in listed_build.items.items()}
    expected = sorted((item_id for item_id in trends if trends[item_id] >= 0), key=trends.get, reverse=True)
    assert "i0" not in expected
    assert listed_build.get_ranked_ids("site_trending_rank") == expected
    assert set(listed_build.get_ranked_ids("trending_rank")) == set(expected)
    tag_ranks = {row["tag_trending_rank"]: row["item_id"] for row in listed_build["tag_ranks"]}
    assert [tag_ranks[rank] for rank in range(1, len(expected) + 1)] == expected


def test_tag_fresh_rank_follows_discounted_site_rating(listed_build):
    values = {key: row["site_rating"] * row["discount_factor"] for key, row in listed_build.items.items()}
    rows = sorted(listed_build["tag_ranks"], key=lambda row: row["tag_discounted_rank"])
    assert [row["item_id"] for row in rows] == sorted(values, key=values.get, reverse=True)


def test_unparsable_flag_stops_build(runner_project):
    build = runner_project.build(**generate_site("draft"), check=False)
    assert 'unparsable value in column "is_listed", such as "draft"' in build.errors


def test_nan_flag_is_empty():
    votes = polars.DataFrame({"item_id": [1, 2, 3, 4], "score": [5, 4, 3, 2], "member_id": [1, 1, 2, 2]})
    items = polars.DataFrame({"item_id": [1, 2, 3, 4], "listed": [1.0, 0.0, math.nan, None]})
    with fairrank.rank(votes, items=items) as ranking:
        flags = dict(ranking.table().select("item_id, is_listed").fetchall())
    assert flags == {1: True, 2: False, 3: True, 4: True}
