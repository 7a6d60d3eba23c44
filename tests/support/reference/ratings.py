"""Priors, ratings and their intervals."""

import math
from fractions import Fraction
from statistics import NormalDist

from reference.scales import convert_to_site_scale, rescale_score
from reference.site import METHODS
from reference.values import compute_percentile, is_fixed, parse_number, safe_divide


def compute_prior_votes(rule, effective_vote_counts):
    if is_fixed(rule):
        return parse_number(rule)
    if not effective_vote_counts:
        return None
    if rule.startswith("p"):
        return compute_percentile(effective_vote_counts, parse_number(rule[1:]))
    average = safe_divide(sum(effective_vote_counts), len(effective_vote_counts))
    return max(average, 10) if rule == "auto" else average


def compute_prior_mean(rule, items, method, scale):
    if is_fixed(rule):
        return parse_number(rule)
    voted_items = [item for item in items if item.score[method] is not None]
    if rule == "item_average":
        return safe_divide(sum(item.score[method] for item in voted_items), len(voted_items))
    total = sum(item.score[method] * item.effective_votes[method] for item in voted_items)
    average = safe_divide(total, sum(item.effective_votes[method] for item in voted_items))
    low, high = scale
    return min(average, low + Fraction(4, 5) * (high - low)) if rule == "auto" and voted_items else average


def compute_group_priors(site, items, scope):
    """Map method to (prior votes, prior mean). `scope` is a collection id, or None for the site."""
    priors = {
        method: (
            compute_prior_votes(
                site.get_setting("prior_votes", scope), [item.effective_votes[method] for item in items]
            ),
            compute_prior_mean(site.get_setting("prior_mean", scope), items, method, site.scales[scope]),
        )
        for method in ("unweighted", "guarded")
    }
    return priors | {"weighted": priors["unweighted"]}


def compute_priors(site):
    site.priors[None] = compute_group_priors(
        site, [convert_to_site_scale(site, item) for item in site.items.values()], None
    )
    for collection_id, items in site.collections.items():
        priors = site.priors[collection_id] = compute_group_priors(site, items, collection_id)
        for method, (m, c) in priors.items():
            site_m, site_c = site.priors[None][method]
            if not any(item.votes for item in items) and not is_fixed(
                site.get_setting("prior_votes", collection_id)
            ):
                m = site_m
            priors[method] = m, rescale_score(site, site_c, None, collection_id) if c is None else c


def compute_bayesian_rating(score, votes, m, c):
    return None if c is None else safe_divide(votes * (score or 0) + m * c, votes + m)


def aggregate_other_owner_items(site, item, method):
    """Return the vote count and mean of the owner's other items; (None, None) without an owner prior."""
    if site.get_setting("owner_prior_votes") is None or item.owner_id is None:
        return None, None
    base_method = "guarded" if method == "guarded" else "unweighted"
    others = [
        convert_to_site_scale(site, i)
        for i in site.items.values()
        if i is not item and i.owner_id == item.owner_id
    ]
    votes = sum(other.effective_votes[base_method] for other in others)
    return votes, safe_divide(
        sum(other.effective_votes[base_method] * (other.score[base_method] or 0) for other in others), votes
    )


def compute_item_prior_mean(site, item, method, scope):
    shared_mean = site.priors[scope][method][1]
    votes, score = aggregate_other_owner_items(site, item, method)
    if score is None:
        return shared_mean
    m = parse_number(site.get_setting("owner_prior_votes"))
    return compute_bayesian_rating(rescale_score(site, score, None, scope), votes, m, shared_mean)


def compute_scoped_rating(site, item, method, scope):
    score = rescale_score(site, item.score[method], item.collection_id, scope)
    m = site.priors[scope][method][0]
    return compute_bayesian_rating(
        score, item.effective_votes[method], m, compute_item_prior_mean(site, item, method, scope)
    )


def rate_items(site):
    for item in site.items.values():
        item.ratings = {
            method: compute_scoped_rating(site, item, method, item.collection_id) for method in METHODS
        }
        item.rating = item.ratings[site.get_setting("method")]
        item.site_rating = compute_scoped_rating(site, item, site.get_setting("method"), None)


def estimate_variances(items, c, scale_width):
    """Return the variance of votes around their item's mean, and of item means around the prior mean `c`."""
    vote_variance = (max(0, sum(item.squared_deviations for item in items)) + scale_width**2 / 4) / (
        sum(i.vote_count - 1 for i in items) + 1
    )
    residual_variance = sum((item.average - c) ** 2 - vote_variance / item.vote_count for item in items)
    return vote_variance, (max(residual_variance, 0) + scale_width**2 / 12) / (len(items) + 1)


def compute_margin_of_error(site, item, m, vote_variance, item_variance):
    method = site.get_setting("method")
    v = item.effective_votes[method]
    degrees_of_freedom = max(min(v, item.vote_count - 1), 0)
    sample_variance = safe_divide(max(0, item.squared_deviations), item.vote_count - 1) or 0
    variance = (
        v * (degrees_of_freedom * sample_variance + 10 * vote_variance) / (degrees_of_freedom + 10)
        + m**2 * item_variance
    )
    if method == "weighted" and v:
        variance += (v * (item.score["weighted"] - item.score["unweighted"])) ** 2
    z = round(NormalDist().inv_cdf((1 + site.get_setting("confidence")) / 2), 6)
    return Fraction(z * math.sqrt(variance / (v + m) ** 2))


def compute_interval(site, item, rating, scope):
    if rating is None:
        return None, None
    low, high = site.scales[scope]
    margin = compute_margin_of_error(
        site, item, site.priors[scope][site.get_setting("method")][0], *site.variances[scope]
    )
    return max(rating - margin, min(rating, low)), min(rating + margin, max(rating, high))


def compute_intervals(site):
    site_scale_items = {item_id: convert_to_site_scale(site, item) for item_id, item in site.items.items()}
    for scope, items in {None: site_scale_items.values(), **site.collections}.items():
        voted_items = [item for item in items if item.votes]
        # A collection without votes falls back to the site's variances.
        source = scope if voted_items else None
        c = rescale_score(site, site.priors[scope][site.get_setting("method")][1], scope, source)
        low, high = site.scales[source]
        scale_factor = rescale_score(site, 1, source, scope) - rescale_score(site, 0, source, scope)
        variances = estimate_variances(
            voted_items or [item for item in site_scale_items.values() if item.votes], c, high - low
        )
        site.variances[scope] = [variance * scale_factor**2 for variance in variances]
    for item in site.items.values():
        item.rating_low, item.rating_high = compute_interval(site, item, item.rating, item.collection_id)
        item.site_rating_low, _ = compute_interval(
            site, site_scale_items[item.item_id], item.site_rating, None
        )
