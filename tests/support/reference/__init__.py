"""Reference implementation of the ranking in plain Python with exact fractions: the test oracle for the SQL.

Inputs are lists of dicts with the standard column names. Settings are the vars without their
`fairrank_` prefix. `rank_site()` runs the stages in order; each stage reads and mutates one `Site`.
"""

from reference import calibration, classification, lists, ranking, ratings, scales, score_limits, weights
from reference.marts import GRAINS, build_marts, count_exclusions
from reference.ranking import compute_live_top, rediscount_site
from reference.site import DEFAULTS, METHODS
from reference.values import parse_text

__all__ = [
    "DEFAULTS",
    "GRAINS",
    "METHODS",
    "build_marts",
    "compute_live_top",
    "count_exclusions",
    "parse_text",
    "rank_site",
    "rediscount_site",
]

STAGES = (
    classification.resolve_as_of,
    score_limits.validate_scores,
    classification.build_voters,
    classification.mark_superseded_votes,
    classification.apply_exclusions,
    classification.merge_segments,
    weights.compute_vote_ratios,
    weights.compute_probation_days,
    weights.compute_vote_cap,
    weights.compute_weights,
    weights.score_items,
    scales.compute_scales,
    calibration.calibrate_members,
    ratings.compute_priors,
    ratings.rate_items,
    ratings.compute_intervals,
    ranking.compute_owner_factors,
    *ranking.DISCOUNT_STAGES,
    lists.rank_trending_items,
)


def rank_site(*inputs, **build_vars):
    """Run all stages. `inputs` are votes, members, items, vote_exclusions and item_tags, in that order."""
    site = classification.parse_site(*inputs, **build_vars)
    for stage in STAGES:
        stage(site)
    return site
