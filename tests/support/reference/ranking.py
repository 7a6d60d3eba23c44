"""Discounts and ranks."""

import copy
import math
from dataclasses import replace
from datetime import timedelta
from fractions import Fraction

from reference.scales import compute_scale_factor
from reference.values import (
    DAY,
    parse_number,
    parse_timestamp,
    round_for_comparison,
    round_half_up,
)


def compute_age_days(site, timestamp):
    return max(0, Fraction((site.as_of - timestamp) // timedelta.resolution, DAY // timedelta.resolution))


def compute_owner_factors(site):
    members = site.member_rows or {}
    activity_times = {item.owner_id: [] for item in site.items.values() if item.owner_id}
    for owner, times in activity_times.items():
        times.append(parse_timestamp(members.get(owner, {}).get("last_login_at")))
        times += [vote.voted_at for vote in site.votes if vote.member_id == owner and vote.voter]
    last_active_at = {
        owner: max(filter(None, times)) for owner, times in activity_times.items() if any(times)
    }
    half_life, weight = (
        parse_number(site.get_setting(n)) for n in ("owner_half_life_days", "response_rate_weight")
    )
    for item in site.items.values():
        owner, factor = item.owner_id, Fraction(1)
        if owner and half_life and last_active_at:
            factor /= (
                1
                + compute_age_days(site, last_active_at.get(owner, min(last_active_at.values()))) / half_life
            )
        rate = parse_number(members.get(owner, {}).get("response_rate"))
        if weight and rate is not None:
            factor *= 1 - weight * (1 - rate)
        item.owner_factor = round_half_up(factor, 12)


def resolve_item_time(site, item):
    times = (parse_timestamp(item.row.get(column)) for column in ("created_at", "updated_at"))
    created, updated = (time if time and time <= site.as_of + DAY else None for time in times)
    if not (created and updated):
        return created or updated
    item_time_setting = site.get_setting("item_time")
    share = parse_number({"created": 0, "blend": 0.5, "updated": 1}.get(item_time_setting, item_time_setting))
    return created + math.floor(share * ((updated - created) // timedelta.resolution)) * timedelta.resolution


def compute_item_ages(site):
    for items in site.collections.values():
        times = [resolve_item_time(site, item) for item in items]
        oldest = min(filter(None, times), default=None)
        for item, time in zip(items, times, strict=True):
            item.time = time or oldest
            item.age_days = compute_age_days(site, item.time) if item.time else 0


def compute_log_discount(discount_type, age_days, half_life_days):
    half_lives = age_days / parse_number(half_life_days)
    return {"hyperbolic": -math.log1p(half_lives), "exponential": -half_lives * math.log(2), "none": 0.0}[
        discount_type
    ]


def compute_floor(site, scope):
    # A derived prior mean lies within the score range, so only a fixed one can lower the floor.
    lowest_score = site.lowest_scores[scope] - Fraction(
        max([0, *site.biases.values()])
    ) / compute_scale_factor(site, scope)
    return min(0, lowest_score, site.priors[scope][site.get_setting("method")][1] or 0)


def discount_items(site):
    for collection_id, items in site.collections.items():
        for item in items:
            item.floor = compute_floor(site, collection_id)
            item.log_factor = compute_log_discount(
                site.get_setting("discount", collection_id),
                item.age_days,
                site.get_setting("half_life_days", collection_id),
            )


def compute_ranks(items, min_votes, get_rating, primary_sort_key=lambda item: 0):
    """Map item id to rank, ordered by `primary_sort_key` and then by the tie-breakers."""
    eligible = [i for i in items if i.is_listed and get_rating(i) is not None and i.vote_count >= min_votes]
    eligible.sort(
        key=lambda i: (
            -primary_sort_key(i),
            -round_for_comparison(get_rating(i)),
            -i.vote_count,
            i.item_id.encode(),
        )
    )
    return {item.item_id: rank for rank, item in enumerate(eligible, start=1)}


def get_ranking_value(site, item):
    return getattr(item, site.get_setting("rank_by"))


def compute_rating_above_floor(site, item):
    return item.owner_factor * (round_half_up(get_ranking_value(site, item), 12) - item.floor)


def compute_discounted_rating(site, item, log_factor):
    return (
        None
        if item.rating is None
        else item.floor + math.exp(log_factor) * compute_rating_above_floor(site, item)
    )


def compute_discounted_ranks(site, items, primary_sort_key):
    min_votes = site.get_setting("discounted_min_votes", items[0].collection_id)
    return compute_ranks(items, min_votes, lambda item: item.rating, primary_sort_key)


def compute_discounted_sort_key(site, item, log_factor):
    return (
        round_half_up(log_factor + math.log(compute_rating_above_floor(site, item)), 9)
        if compute_rating_above_floor(site, item) > 0
        else -math.inf
    )


def compute_site_discounted_sort_key(site, item):
    site_item = replace(
        item, rating=item.site_rating, rating_low=item.site_rating_low, floor=compute_floor(site, None)
    )
    return compute_discounted_sort_key(site, site_item, item.log_factor)


def rank_items(site):
    site_ranks = compute_ranks(
        site.items.values(),
        site.get_setting("min_votes"),
        lambda item: item.site_rating,
        lambda item: round_for_comparison(getattr(item, "site_" + site.get_setting("rank_by"))),
    )
    for collection_id, items in site.collections.items():
        rating_ranks = compute_ranks(
            items,
            site.get_setting("min_votes", collection_id),
            lambda item: item.rating,
            lambda item: round_for_comparison(get_ranking_value(site, item)),
        )
        discounted_ranks = compute_discounted_ranks(
            site, items, lambda item: compute_discounted_sort_key(site, item, item.log_factor)
        )
        for item in items:
            item.site_rank = site_ranks.get(item.item_id)
            item.rating_rank = rating_ranks.get(item.item_id)
            item.discounted_rank = discounted_ranks.get(item.item_id)


DISCOUNT_STAGES = (compute_item_ages, discount_items, rank_items)


def rediscount_site(site, timestamp):
    """Return a copy of `site` with unchanged ratings, discounted and ranked as of `timestamp`."""
    site = copy.copy(site)
    site.items = {item_id: copy.copy(item) for item_id, item in site.items.items()}
    site.as_of = timestamp
    for stage in DISCOUNT_STAGES:
        stage(site)
    return site


def compute_live_top(site, timestamp):
    """Map (collection id, rank) to (item id, discounted rating) as of `timestamp`."""
    site = rediscount_site(site, timestamp)
    return {
        (item.collection_id, item.discounted_rank): (
            item.item_id,
            compute_discounted_rating(site, item, item.log_factor),
        )
        for item in site.items.values()
        if item.discounted_rank and item.discounted_rank <= site.get_setting("top_n")
    }
