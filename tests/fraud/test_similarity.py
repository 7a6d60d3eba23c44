import random
from collections import Counter, defaultdict
from math import sqrt
from statistics import mean

import pytest
from harness import AS_OF, make_vote, subtract_days

TOP_N = 4


def generate_votes():
    """Return few enough votes for a brute-force comparison. Scores range from -1 to 1 in steps of 0.25."""
    rng = random.Random(3)
    return [
        make_vote(f"member {member}", f"item {item}", rng.randint(-4, 4) / 4, subtract_days(1))
        for member in range(30)
        for item in rng.sample(range(20), rng.randint(1, 12))
    ]


MEMBER_VOTES = generate_votes()
ANONYMOUS_VOTES = [make_vote(None, "item 0", 1, vote_count=7)]
SUPERSEDED_VOTES = [row | {"score": -row["score"], "voted_at": subtract_days(5)} for row in MEMBER_VOTES[::5]]


@pytest.fixture(scope="module")
def build(project_factory, sql_engine):
    votes = MEMBER_VOTES + ANONYMOUS_VOTES + SUPERSEDED_VOTES
    return project_factory(sql_engine).build(votes=votes, as_of=AS_OF, similarity=True, similar_top_n=TOP_N)


def compute_metrics(pairs):
    norm_product = sqrt(sum(x * x for x, _ in pairs) * sum(y * y for _, y in pairs))
    return {
        "similarity": sum(x * y for x, y in pairs) / norm_product * len(pairs) / (len(pairs) + 5),
        "distance": sqrt(mean((x - y) ** 2 for x, y in pairs)),
        "shared_votes": len(pairs),
    }


@pytest.mark.parametrize(("subject", "shared"), [("member", "item"), ("item", "member")])
def test_top_similar_matches_brute_force(build, subject, shared):
    site_mean = mean(row["score"] for row in MEMBER_VOTES)
    centred = defaultdict(dict)
    for row in MEMBER_VOTES:
        scores = [other["score"] for other in MEMBER_VOTES if other[f"{shared}_id"] == row[f"{shared}_id"]]
        centred[row[f"{subject}_id"]][row[f"{shared}_id"]] = row["score"] - mean(scores + [site_mean] * 5)
    expected = {}
    for subject_id, subject_votes in centred.items():
        metrics_by_id = {
            other: compute_metrics(pairs)
            for other, votes in centred.items()
            if other != subject_id
            and len(pairs := [(x, votes[key]) for key, x in subject_votes.items() if key in votes]) >= 2
        }
        top_ids = sorted(metrics_by_id, key=lambda other: -metrics_by_id[other]["similarity"])[:TOP_N]
        for rank, other in enumerate(top_ids, start=1):
            if metrics_by_id[other]["similarity"] > 0:
                expected[subject_id, rank, other] = pytest.approx(metrics_by_id[other], abs=1e-4)

    assert len(expected) > 50
    assert {
        (row[f"{subject}_id"], row["similarity_rank"], row[f"similar_{subject}_id"]): {
            column: row[column] for column in ("similarity", "distance", "shared_votes")
        }
        for row in build[f"similar_{subject}s"]
    } == expected


def test_member_distance_excludes_own_votes(build):
    votes = MEMBER_VOTES + ANONYMOUS_VOTES * 7
    site_mean = mean(row["score"] for row in votes)
    pairs = defaultdict(list)
    for row in MEMBER_VOTES:
        other_scores = [
            other["score"] for other in votes if other["item_id"] == row["item_id"] and other is not row
        ]
        pairs[row["member_id"]].append((row["score"] - site_mean, mean(other_scores) - site_mean))
    assert len(build["member_distances"]) == len(pairs)
    for row in build["member_distances"]:
        member_pairs = pairs[row["member_id"]]
        expected = compute_metrics(member_pairs) | {"lean": mean(x - y for x, y in member_pairs)}
        assert {column: row[column] for column in expected} == pytest.approx(expected, abs=1e-4)


def test_identical_voters_are_matched_despite_skewed_vote_counts(runner_project):
    """A brute-force join would produce 200 million rows for members and for items."""
    rng = random.Random(5)
    votes = [
        make_vote(f"fan {n}", item, rng.randint(1, 5)) for n in range(10_000) for item in ("hit", "sequel")
    ]
    votes += [
        make_vote(member, f"item {n}", rng.randint(1, 5))
        for n in range(10_000)
        for member in ("bot", "critic")
    ]
    shared_scores = {"hit": 1, "sequel": 5, "item 1": 1, "item 2": 5, "item 3": 1}
    votes += [
        make_vote(member_id, item, score)
        for member_id in ("ann", "zoe")
        for item, score in shared_scores.items()
    ]
    votes += [row | {"member_id": "bot's twin"} for row in votes if row["member_id"] == "bot"]
    runner_project.build(
        "fairrank__similar_members",
        "fairrank__similar_items",
        votes=votes,
        similarity=True,
    )
    nearest = runner_project.run_query(
        "from fairrank__similar_members where member_id in ('ann', 'zoe', 'bot') and similarity_rank = 1"
    )
    assert {(row["member_id"], row["similar_member_id"], row["similarity"]) for row in nearest} == {
        ("ann", "zoe", 0.5),
        ("zoe", "ann", 0.5),
        ("bot", "bot's twin", 0.9995),
    }
    assert (
        max(
            Counter(
                row["item_id"] for row in runner_project.run_query("from fairrank__similar_items")
            ).values()
        )
        == 10
    )
