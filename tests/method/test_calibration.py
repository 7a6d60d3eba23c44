"""fairrank_calibrate_members. test_random_sites.py also compares it with the reference."""

import random

import fairrank
import pandas as pd
import pytest
from harness import AS_OF, make_vote

SETTINGS = {"as_of": AS_OF, "calibrate_members": True}
# `good` is two points above the anchors, and `fair` level with them. One member scores 4 points lower.
VOTES = [
    make_vote("harsh", "good", 5),
    make_vote("lenient", "fair", 7),
    *(make_vote("harsh", f"anchor {index}", 3) for index in range(6)),
    *(make_vote("lenient", f"anchor {index}", 7) for index in range(6)),
]


@pytest.fixture(scope="module")
def build(project_factory, sql_engine):
    return project_factory(sql_engine).build(votes=VOTES, **SETTINGS)


def test_item_of_harsh_member_passes_item_of_lenient_member(build):
    assert build.items["good"]["rating_rank"] < build.items["fair"]["rating_rank"]
    assert build.members["harsh"]["member_bias"] < -1 < 1 < build.members["lenient"]["member_bias"]
    build.assert_matches_reference()


def test_biases_equal_worked_example(sql_project):
    votes = [make_vote("ann", "mug", 1), make_vote("bob", "mug", 3), make_vote("bob", "jug", 5)]
    # The mean is 3. Effects: -2/3 and 1. Biases: -4/9 and 5/12. Effects: -71/108 and 19/24.
    expected = {"ann": (-2 + 71 / 108) / 3, "bob": (71 / 108 + 2 - 19 / 24) / 4}
    members = sql_project.build(votes=votes, **SETTINGS).members
    assert {name: row["member_bias"] for name, row in members.items()} == pytest.approx(expected, abs=1e-8)


def test_average_and_histogram_stay_raw(build):
    assert build.items["good"]["average_score"] == 5
    assert [row["score"] for row in build["item_histograms"] if row["item_id"] == "good"] == [5]


def test_anonymous_vote_has_no_bias(sql_project):
    build = sql_project.build(votes=[*VOTES, make_vote(None, "other", 9)], **SETTINGS)
    assert build.items["other"]["calibrated_score"] == 9


def test_marts_do_not_depend_on_row_order(sql_project):
    rng = random.Random(1)
    votes = [
        make_vote(f"m{m}", f"i{i}", rng.randint(1, 10)) for m in range(20) for i in rng.sample(range(50), 9)
    ]
    first = sql_project.build(votes=votes, **SETTINGS)
    first_rows = first["item_ranks"], first["member_ratios"]
    second = sql_project.build(votes=rng.sample(votes, len(votes)), **SETTINGS)
    assert (second["item_ranks"], second["member_ratios"]) == first_rows


def test_age_never_raises_rating_below_scale(sql_project):
    votes = [row | {"score": row["score"] - 3} for row in VOTES] + [make_vote("lenient", "worst", 0)]
    items = [
        {"item_id": item_id, "created_at": "2024-01-01"} for item_id in {row["item_id"] for row in votes}
    ]
    worst = sql_project.build(votes=votes, items=items, prior_votes=0, **SETTINGS).items["worst"]
    assert worst["discounted_rating"] <= worst["rating"] < 0


def test_default_build_has_no_calibration_model(runner_project):
    build = runner_project.build(votes=VOTES, as_of=AS_OF)
    assert build.members["harsh"]["member_bias"] is None
    assert "int_fairrank__member_biases" not in runner_project.plan.models


def test_explanation_has_calibration_step():
    with fairrank.rank(pd.DataFrame(VOTES).drop(columns="voted_at"), calibrate_members=True) as ranking:
        [(bias,)] = ranking.table("member_ratios").filter("member_id = 'harsh'")["member_bias"].fetchall()
        words = " ".join(ranking.explain("good").split())
    assert f"Bias of the voters {-bias:+.3f} {5 - bias:.3f} Its voters score lower than other" in words
