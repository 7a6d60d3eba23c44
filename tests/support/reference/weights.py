"""Voter weights, and each item's score under each method."""

import math
from fractions import Fraction

from reference.site import METHODS, Item
from reference.values import DAY, compute_percentile, parse_boolean, parse_timestamp, safe_divide


def compute_vote_ratios(site):
    for vote in site.counted_votes:
        vote.voter.vote_count += 1
    member_rows = site.member_rows or {}
    site.voters = [voter for voter in site.voters if voter.vote_count or voter.member_id in member_rows]
    baseline_voters = [voter for voter in site.voters if voter.is_active]
    if not any(voter.vote_count for voter in baseline_voters):
        baseline_voters = [voter for voter in site.voters if voter.vote_count]
    site.mean_vote_count = safe_divide(
        sum(voter.vote_count * voter.member_count for voter in baseline_voters),
        sum(voter.member_count for voter in baseline_voters),
    )
    for voter in site.voters:
        voter.ratio = safe_divide(voter.vote_count, site.mean_vote_count)


def compute_probation_days(site):
    dated_vote_count = sum(vote.count for vote in site.counted_votes if vote.voted_at or vote.voter.joined_at)
    if 2 * dated_vote_count <= sum(vote.count for vote in site.counted_votes):
        return
    voters = sorted((voter for voter in site.voters if voter.vote_count), key=lambda voter: -voter.tenure)
    remaining_count = math.ceil(Fraction(sum(voter.member_count for voter in voters), 20))
    for voter in voters:
        remaining_count -= voter.member_count
        if remaining_count <= 0:
            site.probation_days = min(
                site.get_setting("probation_days"), voter.tenure // 2, max(0, voter.tenure - 30)
            )
            return


def compute_vote_cap(site):
    established = [voter for voter in site.voters if voter.vote_count and voter.tenure >= site.probation_days]
    guest_count = sum(voter.member_count for voter in established if voter.member_id is None)
    counts = [voter.vote_count for voter in established if voter.member_id is not None]
    if counts:
        weighted_lower_quartile = min(
            n
            for n in {1, *counts}
            if 4 * (guest_count + sum(c for c in counts if c <= n)) >= guest_count + sum(counts)
        )
        site.vote_cap = min(weighted_lower_quartile, compute_percentile(counts, 90))


def compute_weights(site):
    site.guest_probation_days = min(site.probation_days, 7) if site.vote_cap == 1 else site.probation_days
    if site.is_likes_only:
        site.vote_cap = 1
    for voter in site.voters:
        voter.probation_days = site.probation_days if voter.joined_at else site.guest_probation_days
        tenure_factor = min(1, Fraction(voter.tenure + 1, voter.probation_days + 1))
        voter.weight = Fraction(min(voter.vote_count, site.vote_cap), site.vote_cap) * tenure_factor**2


def compute_vote_decay(site, vote):
    half_life = site.get_setting("vote_half_life_days")
    if half_life is None or vote.voted_at is None:
        return 1
    days = (site.as_of - vote.voted_at) // DAY
    return Fraction(max(1, math.ceil(2**30 * 2 ** (-days / half_life))), 2**30)


def compute_vote_weight(site, vote, method):
    by_method = {"unweighted": 1, "weighted": vote.voter.ratio, "guarded": vote.voter.weight}
    return vote.count * vote.weight * compute_vote_decay(site, vote) * by_method[method]


def aggregate_votes(site, item):
    item.vote_count = sum(vote.count for vote in item.votes)
    for method in METHODS:
        weights = [compute_vote_weight(site, vote, method) for vote in item.votes]
        total = sum(weight * vote.calibrated_score for weight, vote in zip(weights, item.votes, strict=True))
        item.score[method] = safe_divide(total, sum(weights))
        item.effective_votes[method] = (
            item.effective_votes["unweighted"] if method == "weighted" else sum(weights)
        )
    return item


def score_items(site):
    for item_id, row in (site.item_rows or {}).items():
        if not parse_boolean(row.get("is_deleted")):
            site.items[item_id] = Item(item_id, row, site.get_collection_id(item_id))
    for vote in site.counted_votes:
        site.items.setdefault(vote.item_id, Item(vote.item_id)).votes.append(vote)
    if site.get_setting("as_of") not in ("now", "latest"):
        site.items = {
            item_id: item
            for item_id, item in site.items.items()
            if item.votes or (parse_timestamp(item.row.get("created_at")) or site.as_of) <= site.as_of
        }
    for item in site.items.values():
        aggregate_votes(site, item)
