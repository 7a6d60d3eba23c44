"""The expected rows of each mart. `build_<mart>` yields the rows of that mart."""

import math
from collections import Counter
from fractions import Fraction
from operator import itemgetter

from reference.lists import build_item_histograms, build_owner_ranks, build_segment_ranks, build_tag_ranks
from reference.ranking import (
    compute_discounted_ranks,
    compute_discounted_rating,
    compute_discounted_sort_key,
    compute_log_discount,
    get_ranking_value,
)
from reference.ratings import aggregate_other_owner_items, compute_bayesian_rating, compute_item_prior_mean
from reference.scales import rescale_score
from reference.site import METHODS
from reference.values import parse_text, parse_timestamp, round_for_comparison, safe_divide


def select_attributes(instance, *names):
    return {name: getattr(instance, name) for name in names}


def get_base_columns(item):
    return select_attributes(item, "item_id", "collection_id", "vote_count") | {
        "title": parse_text(item.row.get("title")),
        "average_score": item.average,
    }


def get_time_columns(item):
    return {name: parse_timestamp(item.row.get(name)) for name in ("created_at", "updated_at")}


def compute_calibrated_score(item):
    return safe_divide(sum(vote.count * vote.calibrated_score for vote in item.votes), item.vote_count)


def compute_vote_weight_score(item):
    total = sum(vote.count * vote.weight * vote.calibrated_score for vote in item.votes)
    return safe_divide(total, sum(vote.count * vote.weight for vote in item.votes))


def build_member_ratios(site):
    for voter in site.voters:
        if voter.member_id is not None:
            yield select_attributes(voter, "member_id", "vote_count", "is_active") | {
                "vote_ratio": voter.ratio,
                "tenure_days": voter.tenure,
                "is_newcomer": voter.tenure < voter.probation_days,
                "guarded_weight": voter.weight,
                "member_bias": Fraction(site.biases[voter.member_id])
                if site.get_setting("calibrate_members")
                else None,
            }


def build_collection_averages(site):
    for collection_id, items in site.collections.items():
        priors = site.priors[collection_id]
        yield {
            "collection_id": collection_id,
            "item_count": len(items),
            "vote_count": sum(item.vote_count for item in items),
            "prior_votes": priors["unweighted"][0],
            "prior_mean": priors["unweighted"][1],
            "guarded_prior_votes": priors["guarded"][0],
            "guarded_prior_mean": priors["guarded"][1],
            "vote_variance": site.variances[collection_id][0],
            "item_variance": site.variances[collection_id][1],
            "rating_floor": items[0].floor,
        }


def build_item_scores(site):
    for item in site.items.values():
        unweighted, guarded = (
            aggregate_other_owner_items(site, item, method) for method in ("unweighted", "guarded")
        )
        yield {
            **get_base_columns(item),
            **get_time_columns(item),
            **select_attributes(item, "owner_id", "owner_factor", "trending_score", "is_listed"),
            "calibrated_score": compute_calibrated_score(item),
            "vote_weight_score": compute_vote_weight_score(item),
            **{f"{method}_score": item.score[method] for method in METHODS},
            "aged_vote_count": item.effective_votes["unweighted"],
            "guarded_weight_sum": item.effective_votes["guarded"],
            "score_variance": item.squared_deviations / (item.vote_count - 1)
            if item.vote_count > 1
            else None,
            "owner_votes": unweighted[0],
            "owner_score": rescale_score(site, unweighted[1], None, item.collection_id),
            "owner_guarded_votes": guarded[0],
            "owner_guarded_score": rescale_score(site, guarded[1], None, item.collection_id),
        }


RATING_COLUMNS = ("rating", "rating_low", "rating_high", "site_rating", "site_rating_low")


def build_item_ratings(site):
    for item in site.items.values():
        yield select_attributes(item, "item_id", *RATING_COLUMNS) | {
            f"{m}_rating": item.ratings[m] for m in METHODS
        }


def compute_discount_columns(site, item):
    return select_attributes(item, "owner_factor", "rating_rank", "discounted_rank") | {
        "discount_factor": item.owner_factor * math.exp(item.log_factor),
        "discounted_rating": compute_discounted_rating(site, item, item.log_factor),
    }


def build_item_ranks(site):
    for item in site.items.values():
        yield {
            **get_base_columns(item),
            **get_time_columns(item),
            **select_attributes(item, *RATING_COLUMNS, "site_rank", "owner_id", "is_listed"),
            **select_attributes(item, "trending_score", "trending_rank", "site_trending_rank"),
            **compute_discount_columns(site, item),
            "item_time": item.time,
            "as_of": site.as_of,
        }


def build_run_summary(site):
    excluded = [vote for vote in site.votes if vote.reason]
    yield select_attributes(site, "as_of", "probation_days", "vote_cap", "mean_vote_count") | {
        "last_voted_at": site.last_voted_at,
        "guest_probation_days": site.guest_probation_days,
        "rows_read": len(site.votes),
        "rows_excluded": len(excluded),
        "votes_read": sum(vote.count for vote in site.votes),
        "votes_counted": sum(vote.count for vote in site.remaining_votes),
        "votes_excluded": sum(vote.count for vote in excluded),
    }


def find_window(site, item):
    """Return the number, name and log discount factor of the item's window."""
    if error := site.get_setting("window_error"):
        step = math.log((1 - error) / (1 + error))
        steps = math.floor(item.log_factor / step)
        return steps + 1, str(steps + 1), math.log(1 - error) + steps * step
    upper_bounds = [
        *sorted(site.get_setting("windows").items(), key=lambda pair: pair[1]),
        ("older", math.inf),
    ]
    index = next(index for index, (_, days) in enumerate(upper_bounds) if float(item.age_days) <= days)
    log_factor = compute_log_discount(
        site.get_setting("discount", item.collection_id),
        upper_bounds[index - 1][1] if index else 0,
        site.get_setting("half_life_days", item.collection_id),
    )
    return index + 1, upper_bounds[index][0] if item.time else "undated", log_factor


def build_item_windows(site):
    for items in site.collections.values():
        windows = {item.item_id: find_window(site, item) for item in items}
        window_ranks = compute_discounted_ranks(
            site,
            items,
            lambda i, windows=windows: (
                round_for_comparison(get_ranking_value(site, i)) - 10**10 * windows[i.item_id][0]
            ),
        )
        stepped_ranks = compute_discounted_ranks(
            site,
            items,
            lambda i, windows=windows: compute_discounted_sort_key(site, i, windows[i.item_id][2]),
        )
        for item in items:
            window_number, name, log_factor = windows[item.item_id]
            yield select_attributes(item, "item_id", "collection_id", "rating", "discounted_rank") | {
                "title": parse_text(item.row.get("title")),
                "age_days": item.age_days if item.time else None,
                "window_number": window_number,
                "window_name": name,
                "window_factor": math.exp(log_factor),
                "window_rank": window_ranks.get(item.item_id),
                "stepped_rating": compute_discounted_rating(site, item, log_factor),
                "stepped_rank": stepped_ranks.get(item.item_id),
                "discounted_rating": compute_discounted_rating(site, item, item.log_factor),
            }


def compute_effects(site, item):
    if item.rating is None:
        return {}
    method = site.get_setting("method")
    m, c = site.priors[item.collection_id][method]
    levels = {
        "starting_score": item.average if item.votes else c,
        "calibration_effect": compute_calibrated_score(item) if item.votes else c,
        "vote_weight_effect": compute_vote_weight_score(item) if item.effective_votes[method] else c,
        "vote_age_effect": item.score["unweighted"] if item.effective_votes[method] else c,
        "weight_effect": item.score[method] if item.effective_votes[method] else c,
        "prior_effect": compute_bayesian_rating(item.score[method], item.effective_votes[method], m, c),
        "owner_prior_effect": item.rating,
        "uncertainty_effect": get_ranking_value(site, item),
        "owner_activity_effect": compute_discounted_rating(site, item, 0),
        "discount_effect": compute_discounted_rating(site, item, item.log_factor),
    }
    previous_levels = [0, *levels.values()]
    return {
        name: float(level - previous)
        for (name, level), previous in zip(levels.items(), previous_levels, strict=False)
    }


def compute_site_columns(site, item):
    method = site.get_setting("method")
    m, c = site.priors[None][method]
    shift, rescaled_one, score = (
        rescale_score(site, x, item.collection_id, None) for x in (0, 1, item.score[method])
    )
    columns = {
        "site_stretch": rescaled_one - shift,
        "site_shift": shift,
        "site_prior_votes": m,
        "site_prior_mean": c,
    }
    if item.rating is not None and item.site_rating is not None:
        columns["site_owner_prior_effect"] = item.site_rating - compute_bayesian_rating(
            score, item.effective_votes[method], m, c
        )
    return columns


def build_item_explanations(site):
    method = site.get_setting("method")
    for item in site.items.values():
        m = site.priors[item.collection_id][method][0]
        yield {
            **get_base_columns(item),
            **select_attributes(item, "rating", "rating_low", "rating_high"),
            **compute_discount_columns(site, item),
            **compute_effects(site, item),
            **compute_site_columns(site, item),
            "method": method,
            "effective_votes": item.effective_votes[method],
            "prior_votes": m,
            "prior_mean": compute_item_prior_mean(site, item, method, item.collection_id),
            "prior_share": None if m is None else safe_divide(m, item.effective_votes[method] + m),
            "age_days": item.age_days if item.time else None,
        }


# Mart name to its row builder and its grain columns.
MARTS = {
    "member_ratios": (build_member_ratios, ("member_id",)),
    "collection_averages": (build_collection_averages, ("collection_id",)),
    "item_scores": (build_item_scores, ("item_id",)),
    "item_ratings": (build_item_ratings, ("item_id",)),
    "item_ranks": (build_item_ranks, ("item_id",)),
    "run_summary": (build_run_summary, ("as_of",)),
    "item_windows": (build_item_windows, ("item_id",)),
    "item_explanations": (build_item_explanations, ("item_id",)),
    "tag_ranks": (build_tag_ranks, ("tag", "item_id")),
    "owner_ranks": (build_owner_ranks, ("owner_id",)),
    "segment_ranks": (build_segment_ranks, ("segment", "item_id")),
    "item_histograms": (build_item_histograms, ("item_id", "score")),
}
GRAINS = {name: grain for name, (_, grain) in MARTS.items()}


def build_marts(site):
    """Map mart name to {key: {column: value}}. The key is a tuple if the grain is composite."""
    return {
        name: {itemgetter(*grain)(row): row for row in build_rows(site)}
        for name, (build_rows, grain) in MARTS.items()
        if name != "tag_ranks" or site.tag_rows is not None
    }


def count_exclusions(site):
    """Count the excluded rows by (member id, item id, reason)."""
    return Counter((vote.member_id, vote.item_id, vote.reason) for vote in site.votes if vote.reason)
