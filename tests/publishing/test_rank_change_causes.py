"""The cause of each move in rank_changes, and its description. Each case has a collection of its own."""

from dataclasses import dataclass, field
from datetime import datetime
from types import SimpleNamespace

import pytest
from fairrank.explain.item_summary import explain_item
from fairrank.explain.movement import HISTORY_RANK_COLUMNS, describe_move, fetch_rank_changes
from harness import AS_OF, make_vote, subtract_days

PREVIOUS_AS_OF = subtract_days(90)
SETTINGS = {"prior_votes": 2, "prior_mean": 3, "min_score": 1, "max_score": 5, "history_top_n": 3}


@dataclass
class Item:
    """Every vote has a member of its own. A newcomer joins a day before the previous ranking."""

    scores: list[int]
    added_scores: list[int] = field(default_factory=list)
    removed_scores: list[int] = field(default_factory=list)
    newcomer_scores: list[int] = field(default_factory=list)
    # Cast between the rankings, with the tenure in days that each member has at the second.
    recent_votes: list[tuple[int, int]] = field(default_factory=list)
    age_days: int = 400
    owner_id: str | None = None
    # The columns that differ in the second ranking.
    updates: dict[str, object] = field(default_factory=dict)


ITEMS = {
    "added.a": Item([5, 4, 4]),
    "added.b": Item([4, 4, 4], added_scores=[5, 5, 5]),
    "removed.a": Item([4], removed_scores=[5, 5]),
    "removed.b": Item([4, 4, 4]),
    "probation.a": Item([5, 5, 5], newcomer_scores=[1]),
    "probation.b": Item([5, 4, 4]),
    "mixed.a": Item([5, 5, 5], newcomer_scores=[1], added_scores=[3]),
    "mixed.b": Item([5, 4, 4]),
    # The new vote has almost no weight, and the plain average would blame it.
    "light.a": Item([5, 5, 5], newcomer_scores=[1], recent_votes=[(1, 1)]),
    "light.b": Item([5, 4, 4]),
    # The plain average falls, and no earlier voter's weight changes.
    "opposed.a": Item([5, 4, 4]),
    "opposed.b": Item([4, 4, 4], recent_votes=[(5, 500), (5, 500), (1, 1), (1, 1), (1, 1)]),
    "prior.few": Item([5]),
    "prior.many": Item([4] * 8),
    "prior.low": Item([1], added_scores=[1] * 10),
    # The prior lowers a and b alike, and only the votes on b change the order.
    "drift.a": Item([5, 5, 5, 4]),
    "drift.b": Item([5, 5, 4, 4], added_scores=[5, 5, 5, 5]),
    "drift.low": Item([1], added_scores=[1] * 10),
    "both.a": Item([4, 4, 4], added_scores=[3]),
    "both.b": Item([4, 3, 3], added_scores=[5] * 6),
    "edit.a": Item([5, 5]),
    "edit.b": Item([3, 3], updates={"updated_at": subtract_days(3)}),
    "age.young": Item([2, 2, 2], age_days=91),
    "age.old": Item([5, 5, 5], age_days=130),
    "new.a": Item([4, 4], age_days=91),
    "new.b": Item([], age_days=1),
    "moved.a": Item([5, 5], updates={"collection_id": "elsewhere"}),
    "moved.b": Item([4, 4]),
    "unlisted.a": Item([5, 5], updates={"is_listed": False}),
    "unlisted.b": Item([4, 4]),
    "deleted.a": Item([5, 5], updates={"is_deleted": True}),
    "deleted.b": Item([4, 4]),
    "minimum.a": Item([], removed_scores=[5]),
    "minimum.b": Item([], added_scores=[4]),
    **{f"deep.{name}": Item([4, 4]) for name in "abc"},
    "deep.edited": Item([2], updates={"updated_at": subtract_days(3)}),
    "deep.voted": Item([2], added_scores=[5] * 6),
}
OPTIONAL_SETTINGS = {
    "rank_by": "rating_low",
    "discount": "exponential",
    "owner_prior_votes": 1,
    "owner_half_life_days": 30,
    "collection_settings": {"tens": {"min_score": 0, "max_score": 100, "prior_mean": 50}},
}
OPTIONAL_ITEMS = {
    "interval.a": Item([3] * 4),
    "interval.b": Item([3] * 2, added_scores=[3] * 20),
    "sibling.a": Item([4, 4, 4], owner_id="present"),
    "sibling.b": Item([4, 4, 3]),
    "other.sibling": Item([4], added_scores=[1] * 10, owner_id="present"),
    "owner.a": Item([5] * 4, owner_id="absent"),
    "owner.b": Item([4] * 4),
    "age.young": Item([2, 2, 2], age_days=91),
    "age.old": Item([5, 5, 5], age_days=130),
    "tens.voted": Item([50] * 4, added_scores=[100] * 8),
    "tens.probation": Item([90] * 4, newcomer_scores=[0, 0], added_scores=[60]),
    "rescaled.a": Item([5] * 4, updates={"collection_id": "tens"}),
}


def make_inputs(items, as_of):
    is_second = as_of == AS_OF
    votes, item_rows = [], []
    last_logins = {"present": as_of, "absent": PREVIOUS_AS_OF}
    members = [
        {"member_id": owner_id, "joined_at": datetime(2020, 1, 1), "last_login_at": last_login_at}
        for owner_id, last_login_at in last_logins.items()
    ]
    for item_id, item in items.items():
        scores = item.scores + (item.added_scores if is_second else item.removed_scores)
        for index, score in enumerate(item.newcomer_scores + scores):
            member_id = f"{item_id}.{index}"
            joined_at = subtract_days(91 if index < len(item.newcomer_scores) else 500)
            members.append({"member_id": member_id, "joined_at": joined_at, "last_login_at": as_of})
            votes.append(make_vote(member_id, item_id, score, subtract_days(91)))
        for index, (score, tenure_days) in enumerate(item.recent_votes if is_second else []):
            member_id = f"{item_id}.recent{index}"
            members.append(
                {"member_id": member_id, "joined_at": subtract_days(tenure_days), "last_login_at": as_of}
            )
            votes.append(make_vote(member_id, item_id, score, as_of))
        row = {
            "item_id": item_id,
            "collection_id": item_id.partition(".")[0],
            "title": item_id.upper(),
            "owner_id": item.owner_id,
            "created_at": subtract_days(item.age_days),
            "updated_at": subtract_days(item.age_days),
            "is_listed": True,
            "is_deleted": False,
        }
        item_rows.append(row | item.updates if is_second else row)
    return {"votes": votes, "members": members, "items": item_rows, "as_of": as_of}


def rank_twice(project, items, settings):
    previous, current = (
        project.build(**make_inputs(items, as_of), **SETTINGS, **settings)
        for as_of in (PREVIOUS_AS_OF, AS_OF)
    )
    changes = {row["item_id"]: row for row in current["rank_changes"]}
    return SimpleNamespace(project=project, previous=previous, current=current, changes=changes)


def rank_default_site(project):
    settings = {"collection_settings": {name: {"prior_mean": "vote_average"} for name in ("prior", "drift")}}
    return rank_twice(project, ITEMS, settings)


@pytest.fixture(scope="module")
def runner_site(project_factory):
    return rank_default_site(project_factory("runner"))


@pytest.fixture(scope="module")
def site(request, project_factory, sql_engine):
    if sql_engine == "runner":
        return request.getfixturevalue("runner_site")
    return rank_default_site(project_factory(sql_engine))


@pytest.fixture(scope="module")
def optional_site(project_factory):
    return rank_twice(project_factory("runner"), OPTIONAL_ITEMS, OPTIONAL_SETTINGS)


def get_move(site, item_id, rank_column):
    return tuple(
        site.changes[item_id][f"{rank_column}_{suffix}"] for suffix in ("change", "cause", "rival_id")
    )


@pytest.mark.parametrize(
    ("item_id", "expected_move"),
    [
        ("added.b", (1, "votes", "added.a")),
        ("added.a", (-1, "other_items", "added.b")),
        ("removed.a", (-1, "votes", "removed.b")),
        ("removed.b", (1, "other_items", "removed.a")),
        ("probation.a", (-1, "weights", "probation.b")),
        ("mixed.a", (-1, "weights", "mixed.b")),
        ("light.a", (-1, "weights", "light.b")),
        ("opposed.b", (1, "votes", "opposed.a")),
        ("prior.few", (-1, "prior", "prior.many")),
        ("prior.many", (1, "other_items", "prior.few")),
        ("prior.low", (0, None, None)),
        ("drift.a", (-1, "other_items", "drift.b")),
        ("both.a", (-1, "other_items", "both.b")),
        ("moved.a", (None, "collection", None)),
        ("moved.b", (1, "other_items", "moved.a")),
        ("unlisted.a", (None, "unlisted", None)),
        ("unlisted.b", (1, "other_items", "unlisted.a")),
        ("deleted.b", (1, "other_items", None)),
        ("minimum.a", (None, "unranked", None)),
        ("minimum.b", (None, "ranked", None)),
        ("deep.voted", (None, "entered", None)),
        ("deep.c", (-1, "other_items", "deep.voted")),
        ("deep.edited", (None, None, None)),
    ],
)
def test_cause_in_collection(site, item_id, expected_move):
    assert get_move(site, item_id, "rating_rank") == expected_move


@pytest.mark.parametrize(
    ("item_id", "expected_move"),
    [
        ("edit.b", (1, "edit", "edit.a")),
        ("edit.a", (-1, "other_items", "edit.b")),
        ("deep.edited", (None, "edit", None)),
        ("age.young", (-1, "age", "age.old")),
        ("age.old", (1, "age", "age.young")),
        ("new.b", (None, "new", None)),
        ("new.a", (-1, "other_items", "new.b")),
        # Both items of these collections have lost a sixth of their Fresh score to age.
        ("added.b", (1, "votes", "added.a")),
        ("added.a", (-1, "other_items", "added.b")),
        ("probation.a", (-1, "weights", "probation.b")),
        ("prior.few", (-1, "prior", "prior.many")),
    ],
)
def test_cause_on_fresh_list(site, item_id, expected_move):
    assert get_move(site, item_id, "discounted_rank") == expected_move


def test_cause_on_whole_site_ignores_collection_prior(site):
    causes = {item_id: row["site_rank_cause"] for item_id, row in site.changes.items()}
    assert (causes["added.b"], causes["probation.a"], causes["prior.few"]) == (
        "votes",
        "weights",
        "other_items",
    )


def test_first_ranking_has_no_causes(site):
    rows = site.previous["rank_changes"]
    assert {row[f"{column}_cause"] for row in rows for column in HISTORY_RANK_COLUMNS} == {None}


@pytest.mark.parametrize(
    ("item_id", "rank_column", "expected_cause"),
    [
        ("interval.b", "rating_rank", "votes"),
        ("interval.a", "rating_rank", "other_items"),
        ("sibling.a", "rating_rank", "prior"),
        ("owner.a", "discounted_rank", "owner"),
        ("owner.b", "discounted_rank", "other_items"),
        # An exponential discount ages every item alike.
        ("age.young", "discounted_rank", None),
        ("tens.voted", "site_rank", "votes"),
        ("tens.probation", "site_rank", "weights"),
        ("rescaled.a", "site_rank", "collection"),
    ],
)
def test_cause_under_optional_settings(optional_site, item_id, rank_column, expected_cause):
    assert optional_site.changes[item_id][f"{rank_column}_cause"] == expected_cause


def test_values_are_those_that_order_each_list(optional_site):
    columns = {
        "rating_rank": "rating_low",
        "site_rank": "site_rating_low",
        "discounted_rank": "discounted_rating",
    }
    for prefix, build in ("", optional_site.current), ("previous_", optional_site.previous):
        for rank_column, column in columns.items():
            value = optional_site.changes["tens.voted"][f"{prefix}{rank_column}_value"]
            assert value == build.items["tens.voted"][column]


@pytest.mark.parametrize(
    ("item_id", "rank_column", "expected_text"),
    [
        ("added.b", "rating_rank", "It gained 3 earlier or undated votes, and its rating rose from 3.600"),
        (
            "opposed.b",
            "rating_rank",
            "It gained 5 votes that average 2.60 (5.00 by weight), and its rating rose",
        ),
        ("added.a", "rating_rank", 'From #1 to #2. "ADDED.B" passed it, while its rating stayed at 3.800.'),
        ("added.b", "site_rank", "its site rating rose from 3.600 to 4.125."),
        ("added.b", "discounted_rank", "and its rating rose from 3.600 to 4.125."),
        ("removed.a", "rating_rank", "It lost 2 votes (replaced or removed), and its rating fell from 4.000"),
        ("probation.a", "rating_rank", "its 4 votes count as 4.0, where 4 counted as 3.0."),
        ("prior.few", "rating_rank", "The prior that it is pulled toward changed."),
        ("deleted.b", "rating_rank", "From #2 to #1. Another item dropped behind it or left the list, while"),
        ("edit.b", "discounted_rank", "its age to 3 days, and its Fresh score rose from 0.265 to 2.727"),
        ("age.young", "discounted_rank", "At 91 days old, it lost more to age than its neighbors"),
        ("new.b", "discounted_rank", "Enters at #1. It is a new item with 0 votes"),
        ("moved.a", "rating_rank", "Enters at #1. It moved from the collection moved"),
        ("unlisted.a", "rating_rank", "Leaves from #1. It is no longer listed."),
    ],
)
def test_description_gives_cause_and_figures(runner_site, item_id, rank_column, expected_text):
    changes = fetch_rank_changes(runner_site.project.workspace.database, [item_id])
    assert expected_text in describe_move(changes[item_id], rank_column)


def test_explanation_has_one_entry_for_each_list_with_a_move(runner_site):
    text = explain_item(runner_site.project.workspace.database, "edit.b", width=200)
    section = text.partition("Since the ranking of 2025-03-03 00:00 UTC:\n")[2].partition("\n\n")[0]
    assert "  Fresh: From #2 to #1. An edit cut its age" in section
    assert "Best rated:" not in section
