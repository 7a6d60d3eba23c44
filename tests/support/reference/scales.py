"""The score scale of each collection, and conversion to the site's scale."""

from dataclasses import replace

from reference.site import Item
from reference.values import parse_number
from reference.weights import aggregate_votes


def clamp_rare_score(site, vote):
    if site.common_range is None or site.has_own_scale(site.get_collection_id(vote.item_id)):
        return vote.score
    return min(max(vote.score, site.common_range[0]), site.common_range[1])


def resolve_site_bound(site, name, aggregate, includes_rare_scores=False):
    if site.get_setting(name) is not None:
        return parse_number(site.get_setting(name))
    collection_bounds = {
        key: parse_number(overrides.get(name))
        for key, overrides in site.settings["collection_settings"].items()
    }
    scores = [
        vote.score if includes_rare_scores else clamp_rare_score(site, vote)
        for vote in site.counted_votes
        if collection_bounds.get(site.get_collection_id(vote.item_id)) is None
    ]
    return aggregate(
        scores or [bound for bound in collection_bounds.values() if bound is not None], default=0
    )


def compute_scales(site):
    low, high = resolve_site_bound(site, "min_score", min), resolve_site_bound(site, "max_score", max)
    lowest_score = resolve_site_bound(site, "min_score", min, includes_rare_scores=True)
    for scope in (None, *site.collections):
        scope_low, scope_high = (
            parse_number(site.get_setting(name, scope)) for name in ("min_score", "max_score")
        )
        site.lowest_scores[scope] = lowest_score if scope_low is None else scope_low
        scope_high = high if scope_high is None else scope_high
        if scope_low is None:
            scope_low = 0 if low == scope_high == 1 else low
        site.scales[scope] = scope_low, scope_high


def rescale_score(site, score, source, target):
    """Map `score` linearly from the scale of scope `source` to that of scope `target`."""
    (low, high), (new_low, new_high) = site.scales[source], site.scales[target]
    if score is None or low == high or new_low == new_high or (low, high) == (new_low, new_high):
        return score
    return new_low + (score - low) * (new_high - new_low) / (high - low)


def compute_scale_factor(site, scope):
    return rescale_score(site, 1, scope, None) - rescale_score(site, 0, scope, None)


def convert_to_site_scale(site, item):
    if site.scales[item.collection_id] == site.scales[None]:
        return item
    factor = compute_scale_factor(site, item.collection_id)
    votes = [
        replace(
            vote, score=rescale_score(site, vote.score, item.collection_id, None), bias=vote.bias * factor
        )
        for vote in item.votes
    ]
    return aggregate_votes(site, Item(item.item_id, item.row, None, votes))
