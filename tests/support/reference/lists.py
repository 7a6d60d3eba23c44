"""Trending scores, and the tag, owner, segment and histogram marts."""

from collections import defaultdict
from fractions import Fraction

from reference.ranking import compute_age_days, compute_ranks, compute_site_discounted_sort_key
from reference.ratings import compute_bayesian_rating, compute_group_priors
from reference.scales import convert_to_site_scale
from reference.site import Item
from reference.values import parse_number, parse_text, round_for_comparison, round_half_up
from reference.weights import aggregate_votes, compute_vote_weight

BIN_WIDTHS = [digit * Fraction(10) ** power for power in range(-9, 10) for digit in (1, 5)]


def compute_trending_score(site, item):
    half_life = parse_number(site.get_setting("trending_half_life_days"))
    low, high = site.scales[item.collection_id]
    terms = [
        compute_vote_weight(site, vote, site.get_setting("method"))
        * 2.0 ** -float(compute_age_days(site, vote.voted_at) / half_life)
        * ((2 * vote.calibrated_score - low - high) / (high - low) if high != low else 1)
        for vote in item.votes
        if vote.voted_at and compute_age_days(site, vote.voted_at) <= 10 * half_life
    ]
    return sum(terms) if terms else None


def compute_trending_ranks(items, rating_name):
    return compute_ranks(
        [i for i in items if i.trending_score is not None and round_for_comparison(i.trending_score) >= 0],
        0,
        lambda item: getattr(item, rating_name) or 0,
        lambda item: round_for_comparison(item.trending_score),
    )


def rank_trending_items(site):
    for item in site.items.values():
        item.trending_score = compute_trending_score(site, item)
    site_ranks = compute_trending_ranks(site.items.values(), "site_rating")
    for items in site.collections.values():
        ranks = compute_trending_ranks(items, "rating")
        for item in items:
            item.trending_rank = ranks.get(item.item_id)
            item.site_trending_rank = site_ranks.get(item.item_id)


def build_tag_ranks(site):
    item_ids_by_tag = defaultdict(set)
    for row in site.tag_rows:
        if parse_text(row["tag"]) and parse_text(row["item_id"]) in site.items:
            item_ids_by_tag[parse_text(row["tag"])].add(parse_text(row["item_id"]))
    for tag, ids in item_ids_by_tag.items():
        items = [site.items[item_id] for item_id in ids]
        site_ranks = sorted(item.site_rank for item in items if item.site_rank)
        trending_ranks = compute_trending_ranks(items, "site_rating")
        discounted_ranks = compute_ranks(
            [item for item in items if item.discounted_rank],
            0,
            lambda item: item.site_rating,
            lambda item: compute_site_discounted_sort_key(site, item),
        )
        for item in items:
            yield {
                "tag": tag,
                "item_id": item.item_id,
                "collection_id": item.collection_id,
                "title": parse_text(item.row.get("title")),
                "vote_count": item.vote_count,
                "average_score": item.average,
                "site_rating": item.site_rating,
                "site_rank": item.site_rank,
                "tag_rank": site_ranks.index(item.site_rank) + 1 if item.site_rank else None,
                "tag_trending_rank": trending_ranks.get(item.item_id),
                "tag_discounted_rank": discounted_ranks.get(item.item_id),
            }


def rate_and_rank_group(site, items, scope):
    """Rate and rank `items` as one group. Yield (item, columns, rank) for each."""
    method = site.get_setting("method")
    m, c = compute_group_priors(site, items, scope)[method]
    for item in items:
        item.rating = compute_bayesian_rating(item.score[method], item.effective_votes[method], m, c)
    ranks = compute_ranks(items, site.get_setting("min_votes", scope), lambda item: item.rating)
    for item in items:
        row = {"vote_count": item.vote_count, "average_score": item.average, "rating": item.rating}
        yield item, row, ranks.get(item.item_id)


def build_owner_ranks(site):
    items_by_owner = defaultdict(list)
    for item in site.items.values():
        if item.owner_id is not None:
            items_by_owner[item.owner_id].append(convert_to_site_scale(site, item))
    owners = [
        aggregate_votes(site, Item(owner_id, votes=[vote for item in items for vote in item.votes]))
        for owner_id, items in items_by_owner.items()
    ]
    for owner, row, rank in rate_and_rank_group(site, owners, None):
        yield row | {
            "owner_id": owner.item_id,
            "item_count": len(items_by_owner[owner.item_id]),
            "owner_rank": rank,
        }


def build_segment_ranks(site):
    groups = defaultdict(lambda: defaultdict(list))
    for vote in site.remaining_votes:
        if vote.segment is not None:
            groups[vote.segment, site.get_collection_id(vote.item_id)][vote.item_id].append(vote)
    for (segment, collection_id), votes in groups.items():
        items = [
            aggregate_votes(site, Item(key, site.items[key].row, collection_id, votes[key])) for key in votes
        ]
        for item, row, rank in rate_and_rank_group(site, items, collection_id):
            item_columns = {"item_id": item.item_id, "title": parse_text(item.row.get("title"))}
            yield (
                row
                | item_columns
                | {"segment": segment, "collection_id": collection_id, "segment_rank": rank}
            )


def build_item_histograms(site):
    for item in site.items.values():
        low, high = site.scales[item.collection_id]
        width = next(width for width in BIN_WIDTHS if 20 * width >= high - low)
        bins = defaultdict(list)
        for vote in item.votes:
            bins[round_half_up(vote.score / width, 0) * width].append(vote)
        for score, votes in bins.items():
            count = sum(vote.count for vote in votes)
            yield {
                "item_id": item.item_id,
                "score": float(score),
                "vote_count": count,
                "share": Fraction(count, item.vote_count),
                "min_score": min(vote.score for vote in votes),
                "max_score": max(vote.score for vote in votes),
            }
