"""Compares random sites with the reference, with the optional settings combined."""

import random
from datetime import timedelta

import pytest
import random_sites
import reference
from harness import AS_OF, make_vote
from live_queries import assert_live_top_matches_reference

SETTINGS_BY_METHOD = {
    "guarded": {
        "owner_prior_votes": 5,
        "owner_half_life_days": 10,
        "item_time": "blend",
        "window_error": 0.1,
        "vote_half_life_days": 20,
    },
    "weighted": {
        "owner_prior_votes": 0,
        "response_rate_weight": 1,
        "item_time": "created",
        "rank_by": "rating_low",
        "confidence": 0.8,
        "windows": {"it's new": 2, "ancient": 200.5, "recent": 7},
    },
    "unweighted": {
        "owner_half_life_days": 0.5,
        "response_rate_weight": 0.3,
        "item_time": 0.25,
        "confidence": 0.99,
    },
}
EFFECT_SUMS = (
    "calibration_effect + vote_weight_effect + vote_age_effect + weight_effect + prior_effect"
    " + owner_prior_effect",
    "uncertainty_effect + owner_activity_effect + discount_effect",
)


def generate_method_site(method):
    rng = random.Random(method)
    site = (
        random_sites.generate_site(rng)
        | {"method": method, "top_n": 2, "as_of": AS_OF}
        | SETTINGS_BY_METHOD[method]
    )
    for member in site["members"]:
        member["response_rate"] = rng.choice([None, 0, 0.35, 0.9, 1])
    for item in site["items"]:
        item["owner_id"] = rng.choice([None, "stranger", "lurker", *random_sites.MEMBER_IDS[::7]])
    tags = ["Drama", "drama", "it's", None]
    site["item_tags"] = [
        {"item_id": rng.choice(random_sites.ITEM_IDS), "tag": rng.choice(tags)} for _ in range(120)
    ]
    return site if method == "unweighted" else random_sites.add_optional_columns(rng, site)


@pytest.mark.parametrize("method", SETTINGS_BY_METHOD)
def test_all_marts_match_reference(sql_project, method):
    build_vars = generate_method_site(method)
    build = sql_project.build(**build_vars)
    site = reference.rank_site(**build_vars)
    build.assert_matches_reference(site)
    for days in (0, 0.3, 5.5, 400):
        assert_live_top_matches_reference(sql_project, site, AS_OF + timedelta(days=days))
    (row_counts,) = sql_project.run_query(
        f"""
        select count(rating) as rated, count(case when starting_score + {EFFECT_SUMS[0]} = rating
            and rating + {EFFECT_SUMS[1]} = discounted_rating then 1 end) as exact
        from main.fairrank__item_explanations
        """
    )
    assert row_counts["exact"] == row_counts["rated"] > 40


@pytest.mark.parametrize(
    ("build_vars", "expected_message"),
    [
        (
            {"windows": {"week": "7 days"}},
            'windows["week"] is "7 days", but must be a number > 0',
        ),
        ({"confidence": 95}, 'confidence is "95", but must be 0.8, or 0.9'),
        ({"response_rate_weight": 0.5}, "members has no column response_rate"),
        (
            {"response_rate_weight": 0.5, "members": [{"member_id": "ann", "response_rate": 85}]},
            'from 0 to 1 in column "response_rate", such as "85"',
        ),
    ],
)
def test_invalid_setting_is_reported_and_builds_no_mart(runner_project, build_vars, expected_message):
    build = runner_project.build(votes=[make_vote("ann", "mug", 4)], check=False, **build_vars)
    assert expected_message in build.errors
    assert not build.marts
