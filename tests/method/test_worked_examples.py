"""Worked examples with closed-form expected values, one collection per case."""

import pytest
from harness import AS_OF, make_vote, subtract_days

AGE_DAYS_BY_WINDOW = {
    "hour": 0.04,
    "day": 1,
    "week": 1.001,
    "month": 30,
    "quarter": 91,
    "year": 365,
    "older": 365.001,
}


def make_item(item_id, collection_id, **extra_columns):
    return {"item_id": item_id, "collection_id": collection_id, **extra_columns}


@pytest.fixture(scope="module")
def baseline(project_factory, sql_engine):
    items = [
        *(make_item(name, "owners", owner_id="potter") for name in ("known", "new")),
        make_item("only", "owners", owner_id="weaver"),
        make_item("ownerless", "owners"),
        make_item("away", "activity", owner_id="traveller"),
        make_item("slow", "activity", owner_id="dawdler"),
        make_item("voting", "activity", owner_id="voter"),
        make_item("never seen", "activity", owner_id="stranger"),
        make_item("edited", "times", created_at=subtract_days(60), updated_at=AS_OF),
        make_item("aged", "ageing"),
        *(
            make_item(name, "windows", created_at=subtract_days(days))
            for name, days in AGE_DAYS_BY_WINDOW.items()
        ),
    ]
    members = [
        {"member_id": "traveller", "last_login_at": subtract_days(30)},
        {"member_id": "dawdler", "last_login_at": AS_OF, "response_rate": 0.6},
        {"member_id": "voter", "last_login_at": subtract_days(20)},
    ]
    votes = [
        make_vote(None, "known", 5, vote_count=6),
        make_vote(None, "only", 1, vote_count=2),
        make_vote("voter", "aged", 5, AS_OF),
        make_vote(None, "aged", 2, subtract_days(10)),
        *(make_vote(None, name, 1 + index / 2) for index, name in enumerate(AGE_DAYS_BY_WINDOW)),
    ]
    tags = [
        ("known", "clay | Gift|clay"),
        ("only", "Gift"),
        ("only", "Gift"),
        ("new", "Gift|"),
        ("gone", "x"),
    ]
    project = project_factory(sql_engine)
    build = project.build(
        votes=votes,
        items=items,
        members=members,
        item_tags=[{"item_id": item_id, "tag": tag} for item_id, tag in tags],
        tag_separator="|",
        as_of=AS_OF,
        method="unweighted",
        prior_mean=3,
        prior_votes=2,
        owner_prior_votes=2,
        owner_half_life_days=10,
        response_rate_weight=0.5,
        item_time="blend",
        vote_half_life_days=10,
    )
    return project, build


@pytest.fixture
def items(baseline):
    return baseline[1].items


def test_new_item_prior_is_owner_mean_shrunk_to_collection_mean(items):
    assert items["new"]["rating"] == (6 * 5 + 2 * 3) / (6 + 2)


def test_owner_prior_excludes_own_item_votes(items):
    assert items["known"]["rating"] == (6 * 5 + 2 * 3) / (6 + 2)
    assert items["only"]["rating"] == (2 * 1 + 2 * 3) / (2 + 2)
    assert items["ownerless"]["rating"] == 3


def test_owner_inactivity_and_low_response_rate_reduce_discount_factor(items):
    factors = {
        name: items[name]["discount_factor"] for name in ("away", "slow", "voting", "never seen", "ownerless")
    }
    assert factors == {"away": 0.25, "slow": 0.8, "voting": 1, "never seen": 0.25, "ownerless": 1}


def test_blend_item_time_is_midpoint_of_created_and_updated(items):
    assert items["edited"]["item_time"] == subtract_days(30)
    assert items["edited"]["discount_factor"] == pytest.approx(0.5)


def test_vote_weight_halves_after_one_half_life(items):
    aged = items["aged"]
    assert (aged["vote_count"], aged["average_score"], aged["aged_vote_count"]) == (2, 3.5, 1.5)
    assert aged["rating"] == pytest.approx((5 + 2 / 2 + 2 * 3) / (1.5 + 2))


def test_window_rank_orders_by_window_before_rating(baseline):
    rows = baseline[0].run_query("select * from main.fairrank__item_windows order by window_rank")
    windows = [(row["item_id"], row["window_name"]) for row in rows if row["collection_id"] == "windows"]
    assert windows == [(name, name) for name in AGE_DAYS_BY_WINDOW]
    assert {row["window_name"] for row in rows if row["collection_id"] == "owners"} == {"undated"}


def test_item_is_ranked_once_per_tag(baseline):
    ranks = [(row["tag"], row["item_id"], row["tag_rank"]) for row in baseline[1]["tag_ranks"]]
    assert sorted(ranks) == [
        ("Gift", "known", 1),
        ("Gift", "new", None),
        ("Gift", "only", 2),
        ("clay", "known", 1),
    ]


def test_response_rate_is_ignored_without_response_rate_weight(runner_project):
    build = runner_project.build(
        votes=[make_vote("ann", "mug", 4), make_vote("bo", "mug", 2)],
        members=[{"member_id": name, "response_rate": "often"} for name in ("ann", "bo", "cy")],
        items=[make_item("mug", "cups", owner_id="cy")],
        item_tags=[{"item_id": "SKU-1", "tag": "cups"}],
    )
    assert build.items["mug"]["owner_factor"] == 1
    (warning,) = build.warnings
    assert 'no row references a ranked item; one has the id "SKU-1"' in warning
