"""Coverage of rating_low and rating_high, by simulation: every item's true mean is known."""

import random
from collections import defaultdict

import pytest
from harness import AS_OF, make_vote, subtract_days

# Collection id to (beta parameters of item quality, binomial trials per vote, prior_votes).
# With 1 trial, every vote is the minimum or the maximum score.
SCENARIOS = {
    "stars": ((6, 3), 4, "auto"),
    "love or hate": ((4, 2), 1, "auto"),
    "far apart": ((1.5, 1.5), 4, "auto"),
    "prior too strong": ((6, 3), 4, 50),
    "no prior": ((6, 3), 4, 0),
}
VOTE_COUNTS = (1, 3, 10, 40)
ITEMS_PER_COUNT = 150


def simulate_site(seed):
    rng = random.Random(seed)
    members = range(3000)
    activity = [1 / (member + 5) for member in members]
    tenure = [rng.choice([rng.uniform(0, 60), rng.uniform(60, 700), rng.uniform(60, 700)]) for _ in members]
    true_means, items, votes = {}, [], []
    for scenario, (beta_parameters, trial_count, _) in SCENARIOS.items():
        for count in VOTE_COUNTS * ITEMS_PER_COUNT:
            item_id, quality = str(len(items)), rng.betavariate(*beta_parameters)
            true_means[item_id] = 1 + 4 * quality
            items.append({"item_id": item_id, "collection_id": scenario})
            for member in set(rng.choices(members, activity, k=count)):
                score = 1 + 4 * sum(rng.random() < quality for _ in range(trial_count)) // trial_count
                votes.append(make_vote(member, item_id, score, subtract_days(rng.uniform(0, tenure[member]))))
    settings = {scenario: {"prior_votes": m} for scenario, (_, _, m) in SCENARIOS.items()}
    return true_means, {"votes": votes, "items": items, "collection_settings": settings, "as_of": AS_OF}


def compute_coverage(build, true_means):
    """Return the share of true means inside their interval, by collection and by vote count."""
    outcomes_by_group = defaultdict(list)
    for row in build["item_ranks"]:
        is_inside = row["rating_low"] <= true_means[row["item_id"]] <= row["rating_high"]
        outcomes_by_group[row["collection_id"]].append(is_inside)
        outcomes_by_group[VOTE_COUNTS[int(row["item_id"]) % len(VOTE_COUNTS)]].append(is_inside)
        outcomes_by_group["all"].append(is_inside)
    return {group: sum(outcomes) / len(outcomes) for group, outcomes in outcomes_by_group.items()}


@pytest.mark.parametrize(
    ("method", "confidence", "max_coverage"),
    [
        ("unweighted", 0.95, 0.97),
        ("unweighted", 0.8, 0.84),
        ("guarded", 0.95, 0.98),
        ("weighted", 0.95, 0.99),
    ],
)
def test_interval_coverage_matches_confidence(runner_project, method, confidence, max_coverage):
    true_means, build_vars = simulate_site(seed=1)
    build = runner_project.build(
        "fairrank__item_ranks",
        method=method,
        confidence=confidence,
        **build_vars,
    )
    coverage = compute_coverage(build, true_means)
    print(coverage)
    # The miss rate must be below 1.2 times the nominal rate overall, and 1.5 times in each group.
    assert 1 - 1.2 * (1 - confidence) < coverage["all"] < max_coverage
    assert min(coverage.values()) > 1 - 1.5 * (1 - confidence)


def test_rank_by_rating_low_prefers_lower_uncertainty(runner_project):
    counts = {"lucky": {5: 2}, "proven": {5: 120, 4: 80}, "divided": {5: 20, 1: 20}, "steady": {3: 40}}
    votes = [
        make_vote(None, name, score, vote_count=n) for name in counts for score, n in counts[name].items()
    ]
    build = runner_project.build(votes=votes, prior_votes=0, rank_by="rating_low")
    assert build.items["lucky"]["rating"] > build.items["proven"]["rating"]
    for rank in ("rating_rank", "site_rank", "discounted_rank"):
        assert build.get_ranked_ids(rank) == ["proven", "lucky", "steady", "divided"]
