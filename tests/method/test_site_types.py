"""With default settings, likes, up/down, guest and aggregated votes rank correctly or fail with an error."""

import random
from datetime import datetime

import pytest
from harness import AS_OF, make_vote, subtract_days


def make_guest_votes(item_id, score, count, days=400):
    return make_vote(None, item_id, score, subtract_days(days), vote_count=count)


def make_items(**collections):
    return [{"item_id": item, "collection_id": name} for name, items in collections.items() for item in items]


def test_likes_rank_by_vote_count_in_every_ranking(runner_project):
    likes = {"hit": 700, "liked": 90, "once": 1}
    items = [
        {"item_id": item, "created_at": subtract_days(hours / 24)}
        for item, hours in {"hit": 4, "liked": 2, "once": 0.2, "unseen": 0.05}.items()
    ]
    votes = [make_vote(None, item, 1, vote_count=count) for item, count in likes.items()]
    build = runner_project.build(votes=votes, items=items, as_of=AS_OF)
    assert build["collection_averages"][0]["guarded_prior_mean"] == pytest.approx(0.8)
    assert build.get_ranked_ids("rating_rank") == build.get_ranked_ids("site_rank") == list(likes)
    assert build.get_ranked_ids("discounted_rank") == [*likes, "unseen"]
    build.assert_matches_reference()


BOOK_IDS = [f"book {n:02}" for n in range(12)]
GUEST_SITE_VARS = {
    "votes": [
        make_guest_votes("lone five", 5, 1),
        make_guest_votes("bestseller", 4.9, 400_000),
        make_guest_votes("three fives", 5, 3),
        make_guest_votes("favourite", 5, 480),
        make_guest_votes("favourite", 4, 320),
        make_guest_votes("declined", 5, 150, days=2000),
        make_guest_votes("declined", 1, 50, days=25),
        make_guest_votes("constant", 4, 50, days=2000),
        make_guest_votes("constant", 4, 50, days=25),
        make_guest_votes("middling", 3, 40, days=25),
        *(make_guest_votes(book, 1 + n / 4, 5) for n, book in enumerate(BOOK_IDS)),
        *(make_vote("contrarian", book, 5 - n / 4, subtract_days(400)) for n, book in enumerate(BOOK_IDS)),
    ],
    "items": make_items(
        one=["lone five", "bestseller"],
        three=["three fives", "favourite"],
        aged=["declined", "constant", "middling"],
        shelf=BOOK_IDS,
    ),
    "as_of": AS_OF,
}


@pytest.fixture(scope="module")
def guest_build(project_factory, sql_engine):
    return project_factory(sql_engine).build(**GUEST_SITE_VARS)


def test_guest_site_matches_reference_without_warnings(guest_build):
    guest_build.assert_matches_reference()
    assert guest_build.warnings == []


def test_few_top_scores_rank_below_many_high_scores(guest_build):
    assert guest_build.get_ranked_ids(collection_id="one") == ["bestseller", "lone five"]
    assert guest_build.get_ranked_ids(collection_id="three") == ["favourite", "three fives"]


def test_recent_votes_have_full_weight_when_vote_cap_is_one(guest_build):
    assert (guest_build.summary["vote_cap"], guest_build.summary["guest_probation_days"]) == (1, 7)
    assert guest_build.items["declined"]["guarded_score"] == 4
    assert guest_build.items["middling"]["guarded_weight_sum"] == 40


def test_single_member_does_not_outweigh_guests(guest_build):
    assert guest_build.get_ranked_ids(collection_id="shelf") == BOOK_IDS[::-1]


def generate_established_votes(rng):
    """Return two years of member votes on films whose quality increases with their index."""
    return [
        make_vote(
            f"m{member}",
            f"film {film}",
            min(5, 1 + film // 5 + rng.randrange(2)),
            subtract_days(rng.uniform(0, 700)),
        )
        for member in range(80)
        for film in rng.sample(range(20), 8)
    ]


def test_placeholder_or_backdated_timestamp_adds_no_tenure(sql_project):
    hour_ago = subtract_days(1 / 24)
    votes = generate_established_votes(random.Random(1))
    members = [{"member_id": f"m{member}", "joined_at": None} for member in range(80)]
    for index in range(300):
        account, is_backdated = f"new {index}", index % 2
        votes.append(make_vote(account, "film 0", 5, hour_ago))
        votes.append(
            make_vote(account, "film 10", 3, subtract_days(900) if is_backdated else datetime(1970, 1, 1))
        )
        members.append({"member_id": account, "joined_at": hour_ago if is_backdated else None})
    build = sql_project.build(votes=votes, members=members, as_of=AS_OF)
    assert {build.members[f"new {index}"]["tenure_days"] for index in range(300)} == {0}
    assert build.items["film 0"]["average_score"] > 4.5
    assert build.items["film 0"]["rating_rank"] > 15
    build.assert_matches_reference()


def test_outlier_score_is_invalid_and_rare_score_is_counted(sql_project):
    votes = [make_vote(f"m{n}", f"film {n % 9}", 1 + n % 5) for n in range(1000)]
    votes += [make_vote(f"m{n}", f"post {n % 9}", 1) for n in range(1000)]
    votes += [make_vote(f"m{n}", f"wine {n % 9}", 8 + n % 3) for n in range(1000)]
    votes += [make_vote("typo", "film 0", 999), make_vote("typo", "film 1", -555)]
    votes += [make_vote("critic", "post 0", -1), make_vote("critic", "wine 0", 1)]
    items = make_items(**{kind: [f"{kind} {n}" for n in range(9)] for kind in ("film", "post", "wine")})
    build = sql_project.build(votes=votes, items=items, as_of=AS_OF)
    excluded = [(row["member_id"], row["reason"]) for row in build["excluded_votes"]]
    assert excluded == [("typo", "invalid")] * 2
    assert any("2 of 3004" in line for line in build.warnings), build.warnings
    assert max(row["rating"] for row in build["item_ranks"] if row["collection_id"] == "film") < 5
    build.assert_matches_reference()


TWO_SCALE_VARS = {
    "votes": [
        make_guest_votes(item, score, 60)
        for item, score in {"fine film": 4.8, "fair film": 3.2, "weak show": 5.6, "good show": 8.4}.items()
    ],
    "items": make_items(films=["fine film", "fair film"], shows=["weak show", "good show"]),
    "as_of": AS_OF,
}


def test_mixed_scales_warn_and_are_rescaled_once_configured(sql_project):
    warnings = sql_project.build(**TWO_SCALE_VARS).warnings
    assert any('"films"' in line and '"shows"' in line for line in warnings), warnings

    scales = {"films": {"min_score": 1, "max_score": 5}, "shows": {"min_score": 1, "max_score": 10}}
    build = sql_project.build(**TWO_SCALE_VARS, collection_settings=scales)
    assert build.warnings == []
    assert build.get_ranked_ids("site_rank") == ["fine film", "good show", "fair film", "weak show"]
    assert 3.2 < build.items["fine film"]["rating"] < 4.8
    build.assert_matches_reference()


SHARED_ID_VOTES = [
    *(make_vote(0, "mug", 5 if day % 4 else 3, subtract_days(100 + day)) for day in range(16)),
    *(make_vote(member, item, 4, subtract_days(50)) for member in (11, 12) for item in ("mug", "jug")),
]
MOSTLY_ZERO_VOTES = [
    *(make_vote(member, "loved", 9 if member < 4 else 0) for member in range(1, 19)),
    *(make_vote(member, "plain", 6) for member in range(1, 4)),
]
PER_CRITERION_VOTES = [
    make_vote(judge, entry, score)
    for judge in ("ann", "bob", "cy")
    for entry, scores in {"kite": (9, 9, 3), "brick": (5, 5, 5)}.items()
    for score in scores
]
DUPLICATE_AGGREGATE_VOTES = [
    *[make_vote(None, "copied", 4.6, vote_count=800)] * 6,
    *(make_vote(None, f"app {n}", 3.8 + n / 4, vote_count=800) for n in range(5)),
]


@pytest.mark.parametrize(
    ("votes", "fragments"),
    [
        (SHARED_ID_VOTES, ['"0"', "anonymous_ids"]),
        (MOSTLY_ZERO_VOTES, ["unrated_scores", "min_score"]),
        (PER_CRITERION_VOTES, ["segment"]),
        (DUPLICATE_AGGREGATE_VOTES, ['"copied"']),
    ],
    ids=["shared guest id", "zero means unrated", "one row per criterion", "duplicate aggregates"],
)
def test_misinterpreted_votes_fail_build(sql_project, votes, fragments):
    build = sql_project.build(votes=votes, as_of=AS_OF, check=False)
    assert [fragment for fragment in fragments if fragment not in build.errors] == [], build.errors
    assert not build.marts


def test_anonymous_ids_accepts_shared_guest_id(runner_project):
    build = runner_project.build(votes=SHARED_ID_VOTES, anonymous_ids=[0], as_of=AS_OF)
    assert (build.items["mug"]["vote_count"], build.items["mug"]["average_score"]) == (
        18,
        pytest.approx(80 / 18),
    )
    build.assert_matches_reference()


@pytest.mark.parametrize(
    ("setting", "expected_average"), [({"unrated_scores": [0]}, 9), ({"min_score": 0}, 1.5)]
)
def test_unrated_scores_or_min_score_disambiguates_zero(runner_project, setting, expected_average):
    assert (
        runner_project.build(votes=MOSTLY_ZERO_VOTES, as_of=AS_OF, **setting).items["loved"]["average_score"]
        == expected_average
    )


def test_far_future_votes_are_reported(runner_project):
    votes = [
        make_vote(f"m{n}", f"i{n % 7}", 1 + n % 5, subtract_days(n if n < 20 else -99_000))
        for n in range(200)
    ]
    build = runner_project.build(votes=votes, check=False)
    assert "180 of 200" in build.errors + "".join(build.warnings)
