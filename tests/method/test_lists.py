"""Trending, owners, histograms, segments and weights, with closed-form expected values."""

import random

import pytest
from harness import AS_OF, make_vote, subtract_days

BASE_SETTINGS = {"as_of": AS_OF, "method": "unweighted", "min_score": 1, "max_score": 5}
OWNER_BY_ITEM = {
    "rising": "ann",
    "faded": "ann",
    "panned": "bob",
    "so-so": "bob",
    "forgotten": "cy",
    "undated": None,
    "unvoted": "di",
}
BUILD_VARS = {
    "votes": [
        make_vote("m1", "rising", 5, subtract_days(0)),
        make_vote("m2", "rising", 4, subtract_days(7)),
        make_vote("m3", "rising", 1, subtract_days(9)),
        make_vote("m3", "rising", 5, subtract_days(7)),
        make_vote(None, "faded", 5, subtract_days(21), vote_count=8),
        make_vote("m1", "panned", 1, subtract_days(0)),
        make_vote("m2", "panned", 2, subtract_days(14)),
        make_vote("m1", "so-so", 3, subtract_days(1)),
        make_vote("m1", "forgotten", 5, subtract_days(71)),
        make_vote("m1", "undated", 5),
    ],
    "items": [{"item_id": item, "owner_id": owner} for item, owner in OWNER_BY_ITEM.items()],
    **BASE_SETTINGS,
}


@pytest.fixture(scope="module")
def build(project_factory, sql_engine):
    return project_factory(sql_engine).build(**BUILD_VARS)


def test_list_marts_match_reference(build):
    build.assert_matches_reference()


def test_trending_score_is_net_likes_with_weekly_half_life(build):
    scores = {
        item: row["trending_score"] for item, row in build.items.items() if row["trending_score"] is not None
    }
    assert scores == pytest.approx({"rising": 1 + 0.25 + 0.5, "faded": 1, "so-so": 0, "panned": -1 - 0.125})
    assert build.get_ranked_ids("trending_rank") == ["rising", "faded", "so-so"]


def test_owner_rating_aggregates_votes_of_all_owned_items(build):
    owners = {row["owner_id"]: row for row in build["owner_ranks"]}
    counts = {owner: (row["item_count"], row["vote_count"]) for owner, row in owners.items()}
    assert counts == {"ann": (2, 11), "bob": (2, 3), "cy": (1, 1), "di": (1, 0)}
    assert owners["ann"]["average_score"] == pytest.approx(54 / 11)
    # The owners' votes average 65 / 15, which is above the prior's ceiling of 4.2.
    assert owners["bob"]["rating"] == pytest.approx((6 + 10 * 4.2) / 13)
    assert {owner: row["owner_rank"] for owner, row in owners.items()} == {
        "ann": 1,
        "cy": 2,
        "bob": 3,
        "di": None,
    }
    assert {
        item: row["owner_id"] for row in build["item_ranks"] for item in [row["item_id"]]
    } == OWNER_BY_ITEM


def get_histogram(build, item_id):
    rows = [row for row in build["item_histograms"] if row["item_id"] == item_id]
    return {row["score"]: (row["vote_count"], pytest.approx(row["share"])) for row in rows}


def test_histogram_contains_counted_votes(build):
    assert get_histogram(build, "rising") == {4: (1, 1 / 3), 5: (2, 2 / 3)}
    assert get_histogram(build, "faded") == {5: (8, 1)}


def test_continuous_scores_are_binned(runner_project):
    rng = random.Random(2)
    build = runner_project.build(
        votes=[make_vote(f"m{n}", "dial", round(rng.uniform(0, 100), 3)) for n in range(900)], as_of=AS_OF
    )
    bins = get_histogram(build, "dial")
    assert 5 <= len(bins) <= 21
    assert sum(count for count, _ in bins.values()) == 900
    build.assert_matches_reference()


def test_new_account_burst_effect_on_trending_is_bounded_by_weight(runner_project):
    rng = random.Random(3)
    honest_votes = [
        make_vote(
            f"m{member}",
            f"film {film}",
            rng.randint(3, 5),
            subtract_days(rng.uniform(0, 14 if n < 2 else 700)),
        )
        for member in range(100)
        for n, film in enumerate(rng.sample(range(15), 8))
    ]
    paired_votes = [
        make_vote(f"m{member}", item, 3, subtract_days(1))
        for member in range(5)
        for item in ("pushed", "twin")
    ]
    burst_votes = [make_vote(f"new {n}", "pushed", 5, subtract_days(0.04)) for n in range(300)]
    build = runner_project.build(votes=honest_votes + paired_votes + burst_votes, as_of=AS_OF, min_score=1)
    attacked_item, control_item = build.items["pushed"], build.items["twin"]
    added_weight = attacked_item["guarded_weight_sum"] - control_item["guarded_weight_sum"]
    assert 0 < attacked_item["trending_score"] - control_item["trending_score"] <= added_weight < 0.05
    assert build.get_ranked_ids("trending_rank")[-2:] == ["pushed", "twin"]


def make_segment_votes(member, item, days=3, **scores):
    return [
        make_vote(member, item, score, subtract_days(days), segment=name) for name, score in scores.items()
    ]


@pytest.fixture(scope="module")
def segment_build(project_factory, sql_engine):
    votes = [
        *make_segment_votes("ann", "bistro", days=9, food=1),
        *make_segment_votes("ann", "bistro", food=5, service=5, price=2),
        *make_segment_votes("bob", "bistro", food=5, service=1),
        *make_segment_votes("ann", "diner", food=3, service=4, price=2),
        *make_segment_votes("bob", "diner", food=3),
        make_vote("ann", "kettle", 5, subtract_days(3), weight=1),
        make_vote("bob", "kettle", 4, subtract_days(3), weight=None),
        make_vote("cy", "kettle", 1, subtract_days(3), weight=0.25),
        make_vote("di", "kettle", 1, subtract_days(3), weight=0),
        make_vote("ed", "kettle", 1, subtract_days(3), weight=1.5),
    ]
    return project_factory(sql_engine).build(votes=votes, **BASE_SETTINGS)


def test_segments_and_weights_match_reference(segment_build):
    segment_build.assert_matches_reference()


def test_segment_votes_merge_into_mean_vote_per_member(segment_build):
    assert (segment_build.items["bistro"]["vote_count"], segment_build.items["bistro"]["average_score"]) == (
        2,
        3.5,
    )
    assert segment_build.members["ann"]["vote_count"] == 3
    assert [row["score"] for row in segment_build["excluded_votes"] if row["reason"] == "superseded"] == ["1"]


def test_segments_are_ranked_independently(segment_build):
    actual = {
        (row["segment"], row["segment_rank"]): (row["item_id"], row["vote_count"], row["average_score"])
        for row in segment_build["segment_ranks"]
        if row["segment"] in ("food", "service")
    }
    assert actual == {
        ("food", 1): ("bistro", 2, 5),
        ("food", 2): ("diner", 2, 3),
        ("service", 1): ("diner", 1, 4),
        ("service", 2): ("bistro", 2, 3),
    }


def test_vote_weight_affects_all_methods_but_not_count_or_average(segment_build):
    kettle = segment_build.items["kettle"]
    assert (kettle["vote_count"], kettle["average_score"]) == (4, 2.75)
    assert kettle["unweighted_score"] == pytest.approx((5 + 4 + 0.25) / 2.25)
    # Ann and Bob have three votes each, and Cy has one.
    assert kettle["weighted_score"] == pytest.approx((3 * 5 + 3 * 4 + 0.25) / 6.25)
    assert kettle["guarded_score"] > 4
    assert [row["member_id"] for row in segment_build["excluded_votes"] if row["reason"] == "invalid"] == [
        "ed"
    ]
