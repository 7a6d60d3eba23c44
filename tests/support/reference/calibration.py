"""Member biases. Each mean is rounded to nine decimals, like scores."""

from collections import Counter

from reference.scales import compute_scale_factor, rescale_score
from reference.values import round_half_up
from reference.weights import aggregate_votes


def compute_shrunk_means(rows, prior_votes):
    """Map each key of the (key, value, count) `rows` to the mean of its values and `prior_votes` zeros."""
    sums, counts = Counter(), Counter()
    for key, value, count in rows:
        sums[key] += value * count
        counts[key] += count
    return Counter({key: round_half_up(sums[key] / (counts[key] + prior_votes), 9) for key in sums})


def calibrate_members(site):
    if not site.get_setting("calibrate_members"):
        return
    scored_votes = [
        (vote, round_half_up(rescale_score(site, vote.score, site.get_collection_id(vote.item_id), None), 9))
        for vote in site.counted_votes
    ]
    mean = compute_shrunk_means(((None, score, vote.count) for vote, score in scored_votes), 0)[None]
    biases = Counter()
    for _ in range(2):
        effects = compute_shrunk_means(
            ((v.item_id, score - mean - biases[v.member_id], v.count) for v, score in scored_votes), 1
        )
        biases = compute_shrunk_means(
            ((v.member_id, s - mean - effects[v.item_id], 1) for v, s in scored_votes if v.member_id), 2
        )
    site.biases = biases
    for vote in (*site.counted_votes, *site.remaining_votes):
        scale_factor = compute_scale_factor(site, site.get_collection_id(vote.item_id))
        vote.bias = round_half_up(biases[vote.member_id] / scale_factor, 9)
    for item in site.items.values():
        aggregate_votes(site, item)
