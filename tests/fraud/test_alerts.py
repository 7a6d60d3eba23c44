import random
from collections import Counter
from datetime import timedelta
from statistics import mean

import pytest
import reference
import synthetic_votes
from comparison import find_differences, is_close
from harness import AS_OF, make_vote, subtract_days

HONEST_VOTES = synthetic_votes.generate_honest_votes()
BURST_VOTES = synthetic_votes.generate_burst_votes("burster", "film 2", 10, 12)
FAN_VOTES = [make_vote(f"member {n}", "loved", (10, 7, 8)[n % 3], subtract_days(n * 2)) for n in range(90)]
EARLY_FAN_VOTES = [
    make_vote(f"member {n}", "bombed", 8 + n % 3, subtract_days(120 + n % 3)) for n in range(25)
]
GUEST_VOTES = [
    make_vote(None, "guests", (10, 6, 7, 5, 6, 7)[n % 6], subtract_days(n // 12 * 9)) for n in range(240)
]
VOTES = [
    *HONEST_VOTES,
    *synthetic_votes.make_newcomer_votes("pusher", "film 0", 10, 8),
    *synthetic_votes.make_newcomer_votes("bomber", "film 59", 1, 8),
    *BURST_VOTES,
    *synthetic_votes.generate_cohort_votes("batch", "film 6", 10, 5),
    *synthetic_votes.make_single_use_account_votes("passer-by", "film 7", 10, 14),
    *[make_vote(f"member {n}", "turned", 7 + n % 2, subtract_days(n * 4)) for n in range(50)],
    *synthetic_votes.make_recruited_votes("turned", 1, range(100, 110), 30.5),
    # Attacks that try to get honest votes held: by mimicking an item's fans, and by making them outliers.
    *FAN_VOTES,
    *synthetic_votes.generate_burst_votes("false friend", "loved", 10, 30),
    *EARLY_FAN_VOTES,
    *synthetic_votes.generate_burst_votes("flood", "bombed", 2, 40),
    # The same attack among anonymous votes, two of which are identical to the attacker's.
    *GUEST_VOTES,
    *[make_vote(None, "guests", 10, subtract_days(90)) for _ in range(60)],
    # A legitimate launch: a spike of old and new members with high but varied scores.
    *[
        make_vote(f"member {n}" if n % 2 else f"fan {n}", "launch", 6 + n % 4, subtract_days(2))
        for n in range(40)
    ],
    # A series whose fans rate every part highly, with votes spread over months.
    *[
        make_vote(f"member {n}", f"part {p}", 10 - n % 2 * 4, subtract_days(n * 5))
        for n in range(40)
        for p in range(3)
    ],
    # Excluded votes: deleted and superseded.
    *synthetic_votes.make_newcomer_votes("sorry", "film 10", 10, 9),
    *[make_vote(f"sorry {n}", "film 10", None, AS_OF, is_deleted=True) for n in range(9)],
    *[make_vote(f"member {n}", "film 11", 1, subtract_days(200.5)) for n in range(20)],
    *[make_vote(f"member {n}", "film 11", 4 + n % 4, subtract_days(n * 9)) for n in range(20)],
    # Aggregated votes carry no information about individual vote times.
    *[make_vote(None, "imported", score, subtract_days(150 + score), vote_count=30) for score in (1, 6, 10)],
]
ATTACKED_ITEM_IDS = {"film 0", "film 59", "film 2", "film 6", "film 7", "turned", "loved", "bombed", "guests"}
SIMILARITY_MARTS = {"similar_items", "similar_members", "member_distances"}


def index_alerts(build):
    return {(row["item_id"], row["kind"]): row for row in build["alerts"]}


def get_suspect_ids(build, item_id, kind=None):
    alert_votes = build["alert_votes"]
    return {
        row["member_id"] for row in alert_votes if row["item_id"] == item_id and kind in (None, row["kind"])
    }


def make_member_ids(name, account_count):
    return {f"{name} {index}" for index in range(account_count)}


def get_held_votes(build):
    return [row for row in build["excluded_votes"] if row["reason"] == "held"]


@pytest.fixture(scope="module")
def audit_build(project_factory):
    return project_factory("runner").build(votes=VOTES, as_of=AS_OF, audit=True, similarity=True)


@pytest.fixture(scope="module")
def default_build(project_factory):
    return project_factory("runner").build(votes=VOTES, as_of=AS_OF)


@pytest.fixture(scope="module")
def hold_build(project_factory):
    return project_factory("runner").build(votes=VOTES, as_of=AS_OF, hold_suspect_votes=True)


def test_only_attacked_items_are_flagged(audit_build):
    assert {row["item_id"] for row in audit_build["alerts"]} == ATTACKED_ITEM_IDS
    assert len(index_alerts(audit_build)) == len(audit_build["alerts"])


def test_newcomer_alerts_do_not_require_audit(default_build):
    directions = {key: row["direction"] for key, row in index_alerts(default_build).items()}
    assert directions == {("film 0", "newcomers"): "up", ("film 59", "newcomers"): "down"}
    assert get_suspect_ids(default_build, "film 0") == make_member_ids("pusher", 8)
    assert not SIMILARITY_MARTS & default_build.marts.keys()


def test_alert_reports_evidence_in_columns_and_message(default_build):
    other_scores = [row["score"] for row in HONEST_VOTES if row["item_id"] == "film 59"]
    alert = index_alerts(default_build)["film 59", "newcomers"]
    assert (alert["suspect_votes"], alert["suspect_average"], alert["other_votes"]) == (
        8,
        1,
        len(other_scores),
    )
    assert alert["other_average"] == pytest.approx(mean(other_scores))
    assert alert["average_shift"] == pytest.approx(mean(other_scores + [1] * 8) - mean(other_scores))
    count, average = len(other_scores), mean(other_scores)
    assert alert["message"] == f"8 votes by newcomers average 1.00; the other {count} average {average:.2f}."


def test_aged_account_attack_raises_burst_alert_with_time_range(audit_build):
    times = [row["voted_at"] for row in BURST_VOTES if row["item_id"] == "film 2"]
    alert = index_alerts(audit_build)["film 2", "burst"]
    assert (alert["suspect_votes"], alert["starts_at"], alert["ends_at"]) == (12, min(times), max(times))
    assert alert["message"].startswith("12 high votes from 2025-02-21 to 2025-02-21 average 10.00;")
    assert ("film 2", "newcomers") not in index_alerts(audit_build)


@pytest.mark.parametrize(
    ("item_id", "kind", "expected_member_ids"),
    [
        ("film 6", "cohort", make_member_ids("batch", 5)),
        ("film 7", "lookalike", make_member_ids("passer-by", 14)),
        ("turned", "burst", {f"member {n}" for n in range(100, 110)}),
    ],
)
def test_each_alert_kind_identifies_attacker_accounts(audit_build, item_id, kind, expected_member_ids):
    assert (
        get_suspect_ids(audit_build, item_id, kind)
        == get_suspect_ids(audit_build, item_id)
        == expected_member_ids
    )


def test_alert_votes_match_suspect_vote_counts(audit_build):
    alert_votes = Counter((row["item_id"], row["kind"]) for row in audit_build["alert_votes"])
    assert alert_votes == {key: row["suspect_votes"] for key, row in index_alerts(audit_build).items()}


def test_alerts_do_not_change_ranks(audit_build, default_build):
    audit_build.assert_matches_reference(reference.rank_site(VOTES, as_of=AS_OF))
    assert audit_build.get_ranked_ids() == default_build.get_ranked_ids()


def test_hold_excludes_votes_flagged_by_audit(audit_build, hold_build):
    def count_suspect_votes(build):
        return {
            key: row["suspect_votes"] for key, row in index_alerts(build).items() if key[1] != "newcomers"
        }

    assert count_suspect_votes(hold_build) == count_suspect_votes(audit_build)
    alert_votes = {(row["item_id"], row["member_id"]) for row in audit_build["alert_votes"]}
    assert {(row["item_id"], row["member_id"]) for row in get_held_votes(hold_build)} == alert_votes
    assert index_alerts(hold_build)["film 2", "burst"]["message"].endswith("The suspect votes are held.")


def test_held_votes_do_not_affect_ranks(hold_build):
    """The reference does not implement holds, so the held votes are passed to it as deleted."""
    pairs = {(row["item_id"], row["member_id"]) for row in get_held_votes(hold_build) if row["member_id"]}
    votes = [
        row | {"is_deleted": True} if (row["item_id"], row["member_id"]) in pairs else row for row in VOTES
    ]
    for _ in range(len(get_held_votes(hold_build)) - len(pairs)):
        votes.remove(make_vote(None, "guests", 10, subtract_days(90)))
    expected = reference.build_marts(reference.rank_site(votes, as_of=AS_OF))["item_ranks"]
    assert list(find_differences("item_ranks", hold_build["item_ranks"], expected, "item_id")) == []


def test_attack_does_not_cause_honest_votes_to_be_held(hold_build):
    assert get_suspect_ids(hold_build, "loved") <= make_member_ids("false friend", 30)
    assert len(get_suspect_ids(hold_build, "loved")) >= 25
    assert get_suspect_ids(hold_build, "bombed") == make_member_ids("flood", 40)
    assert len(GUEST_VOTES) <= hold_build.items["guests"]["vote_count"] <= len(GUEST_VOTES) + 10
    assert hold_build.items["guests"]["average_score"] >= mean(row["score"] for row in GUEST_VOTES)


def test_bans_dismissals_and_exclusions_clear_alerts(sql_project, audit_build):
    burst = index_alerts(audit_build)["film 2", "burst"]
    banned_ids = set().union(
        *(get_suspect_ids(audit_build, item_id) for item_id in ("film 6", "film 7", "loved"))
    )
    boundary = subtract_days(30)
    boundary_votes = [
        make_vote("member 1", "edges", 5, boundary - timedelta(seconds=1)),
        make_vote("member 2", "edges", 6, boundary),
        make_vote("member 3", "edges", 7, AS_OF),
        make_vote("member 4", "edges", 8, None),
        make_vote("member 5", "all of it", 8, None),
    ]
    build_vars = {
        "votes": VOTES + boundary_votes,
        "banned_members": [{"member_id": name} for name in [*banned_ids, "batch 0", "never voted"]],
        "vote_exclusions": [
            {key: burst[key] for key in ("item_id", "starts_at", "ends_at")} | {"reason": "bought; 'paid'"},
            {"item_id": "edges", "starts_at": boundary, "ends_at": None, "reason": None},
            {"item_id": "all of it", "starts_at": None, "ends_at": None, "reason": "spam"},
        ],
        "as_of": AS_OF,
    }
    dismissals = [
        {"item_id": item_id, "kind": None, "dismissed_at": AS_OF}
        for item_id in ("film 0", "film 59", "turned", "bombed", "guests")
    ]
    build = sql_project.build(**build_vars, dismissed_alerts=dismissals, hold_suspect_votes=True)

    assert build["alerts"] == build["alert_votes"] == []
    moderated = {
        (row["member_id"], row["detail"]) for row in build["excluded_votes"] if row["reason"] == "moderated"
    }
    expected = {("member 2", None), ("member 3", None), ("member 5", "spam")}
    assert moderated == expected | {(f"burster {n}", "bought; 'paid'") for n in range(12)}
    build.assert_matches_reference(reference.rank_site(**build_vars))


def test_dismissal_suppresses_alert_kind_until_new_votes(runner_project):
    later_votes = [
        *synthetic_votes.make_recruited_votes("turned", 2, range(200, 212), 3.5),
        *[make_vote(f"latecomer {n}", "film 59", 1, subtract_days(0.5)) for n in range(4)],
        make_vote("one more", "film 0", 10, subtract_days(0.5)),
    ]
    dismissals = [
        {"item_id": "turned", "kind": None, "dismissed_at": subtract_days(20)},
        {"item_id": "film 59", "kind": None, "dismissed_at": subtract_days(1)},
        {"item_id": "film 0", "kind": None, "dismissed_at": subtract_days(1)},
        {"item_id": "film 2", "kind": "Burst", "dismissed_at": AS_OF},
    ]
    build = runner_project.build(
        votes=VOTES + later_votes, dismissed_alerts=dismissals, as_of=AS_OF, audit=True
    )
    assert get_suspect_ids(build, "turned") == {f"member {n}" for n in range(200, 212)}
    assert get_suspect_ids(build, "film 59", "newcomers") == make_member_ids("latecomer", 4)
    assert index_alerts(build)["film 59", "newcomers"]["suspect_votes"] == 4
    assert get_suspect_ids(build, "film 0") == set()
    assert {kind for item_id, kind in index_alerts(build) if item_id == "film 2"} == {"cohort", "lookalike"}


def test_audit_merges_segments_and_uses_collection_scale(runner_project):
    """Top scores by two members in every segment are not a burst. On a 0-100 scale, 10 is a low score."""
    segments = ("plot", "cast", "music", "looks")
    multi_segment_votes = [make_vote(f"member {n}", "film 1", 10, subtract_days(50)) for n in (301, 302)]
    wine_votes = [
        make_vote(f"member {n}", f"wine {n % 5}", 80 + n % 13, subtract_days(n / 2)) for n in range(300)
    ]
    attack_votes = [make_vote(f"member {n * 5 + 1}", "wine 0", 10, subtract_days(40.5)) for n in range(8)]
    votes = [
        row | {"segment": segment} for row in [*multi_segment_votes, *BURST_VOTES] for segment in segments
    ]
    votes += [row | {"segment": "plot"} for row in [*HONEST_VOTES, *wine_votes, *attack_votes]]
    build = runner_project.build(
        votes=votes,
        items=[{"item_id": name, "collection_id": name[:4]} for name in {row["item_id"] for row in votes}],
        collection_settings={"wine": {"min_score": 0, "max_score": 100}},
        as_of=AS_OF,
        hold_suspect_votes=True,
    )
    expected = {("film 2", name): len(segments) for name in make_member_ids("burster", 12)}
    expected |= {("wine 0", row["member_id"]): 1 for row in attack_votes}
    assert Counter((row["item_id"], row["member_id"]) for row in get_held_votes(build)) == expected


@pytest.mark.parametrize(
    ("build_vars", "expected_fragment"),
    [
        (
            {"members": [{"member_id": "member 1", "is_banned": True}], "max_unknown_share": 1},
            "Set this list as banned_members",
        ),
        (
            {
                "dismissed_alerts": [
                    {"item_id": "film 1", "kind": kind, "dismissed_at": AS_OF} for kind in ("burst", "bust")
                ]
            },
            'dismissed_alerts: 1 of 2 rows have a missing or unparsable value in column "kind", '
            'such as "bust"',
        ),
    ],
    ids=["bans as members", "unknown kind"],
)
def test_invalid_moderation_input_fails_build(runner_project, build_vars, expected_fragment):
    build = runner_project.build(
        "int_fairrank__validated_build",
        votes=HONEST_VOTES,
        as_of=AS_OF,
        check=False,
        **build_vars,
    )
    assert expected_fragment in build.errors


@pytest.mark.postgres
def test_alerts_are_independent_of_engine_and_row_order(hold_build, postgres_project):
    postgres_build = postgres_project.build(
        votes=VOTES[::-1], as_of=AS_OF, hold_suspect_votes=True, similarity=True
    )
    for mart in ("alerts", "alert_votes", "excluded_votes", "item_ranks"):
        for row, postgres_row in zip(
            sorted(hold_build[mart], key=repr), sorted(postgres_build[mart], key=repr), strict=True
        ):
            assert all(is_close(row[column], postgres_row[column]) for column in row), (
                mart,
                row,
                postgres_row,
            )


@pytest.mark.parametrize(
    "votes",
    [[], [make_vote(f"member {n % 9}", f"film {n % 7}", 0.7, subtract_days(n * 3)) for n in range(60)]],
    ids=["no votes", "identical scores"],
)
def test_zero_variance_site_has_no_alerts(sql_project, votes):
    build = sql_project.build(votes=votes, as_of=AS_OF, hold_suspect_votes=True, similarity=True)
    assert build["alerts"] == build["similar_items"] == []
    assert all(row["similarity"] == row["distance"] == 0 for row in build["member_distances"])


def test_anonymous_downvote_attack_raises_burst_alert(runner_project):
    rng = random.Random(1)
    votes = [
        make_vote(None, f"post {n % 20}", -1 if rng.random() < 0.08 else 1, subtract_days(rng.randrange(365)))
        for n in range(800)
    ]
    votes += [make_vote(None, "post 4", -1, subtract_days(200.5)) for _ in range(8)]
    (alert,) = runner_project.build(votes=votes, as_of=AS_OF, audit=True)["alerts"]
    assert (alert["item_id"], alert["kind"], alert["direction"]) == ("post 4", "burst", "down")
