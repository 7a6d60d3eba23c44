"""Decomposes an item's score on each leaderboard into steps: a start, changes and a total."""

import math
from typing import NotRequired, TypedDict

from fairrank.explain.labels import LEADERBOARDS, format_count, format_duration
from fairrank.explain.marts import Row
from fairrank.formatting import format_score

# A smaller change would be displayed as +0.000.
_MIN_VISIBLE_CHANGE = 0.0005
_VOTE_EFFECTS = ("calibration_effect", "vote_weight_effect", "vote_age_effect", "weight_effect")


class Step(TypedDict):
    """`value` is the formatted score after the step. A start or a total has no `change`.

    `contribution` is the step's additive share of the total: the start, the change, or for a factor its
    logarithm. It is a rounded decimal string, so that comparisons agree with the displayed numbers.
    A factor also has the `share` of the score that it leaves.
    """

    sentence: str
    value: str
    change: NotRequired[str]
    contribution: NotRequired[str]
    share: NotRequired[str]


# Keyed and ordered like STEP_LABELS.
Steps = dict[str, Step]


def build_steps_by_rank(item: Row) -> dict[str, Steps]:
    """Return the steps for each rank column that applies to `item`, a row of `fetch_explanations`."""
    if item["rating"] is None:
        sentence = "It has no votes that count, and no prior to stand in."
        return {"rating_rank": {"unrated": {"sentence": sentence, "value": ""}}}
    steps_by_rank = {"rating_rank": _build_rating_steps(item)}
    if item["age_days"] is not None or item["discount_factor"] < 1:
        steps_by_rank["discounted_rank"] = _build_discount_steps(item)
    if item["trending_score"] is not None:
        steps_by_rank["trending_rank"] = _build_trending_steps(item, "trending_rank")
    if item["has_collections"] and item["site_trending_rank"]:
        steps_by_rank["site_trending_rank"] = _build_trending_steps(item, "site_trending_rank")
    if item["has_collections"] and item["site_rating"] is not None:
        steps_by_rank["site_rank"] = _build_site_steps(item)
    return steps_by_rank


def _build_rating_steps(item: Row) -> Steps:
    effects = {key: item[key] for key in (*_VOTE_EFFECTS, "prior_effect", "owner_prior_effect")}
    start = item["starting_score"] if item["vote_count"] else item["collection_prior_mean"]
    return (
        _build_start_step(item, start)
        | _build_change_steps(item, start, effects)
        | _build_rating_totals(item, "rating", "rating_rank")
    )


def _build_site_steps(item: Row) -> Steps:
    """Every step is on the site's scale, so that items of different collections are comparable."""
    scale_factor, offset = item["site_stretch"] or 1, item["site_shift"] or 0
    owner_effect = item["site_owner_prior_effect"]
    rating_without_owner = item["site_rating"] - owner_effect
    start = item["starting_score"] * scale_factor + offset if item["vote_count"] else rating_without_owner
    effects = {key: item[key] * scale_factor for key in _VOTE_EFFECTS}
    effects["site_prior_effect"] = rating_without_owner - start - sum(effects.values())
    effects["site_owner_prior_effect"] = owner_effect
    return (
        _build_start_step(item, start, is_rescaled=(scale_factor, offset) != (1, 0))
        | _build_change_steps(item, start, effects)
        | _build_rating_totals(item, "site_rating", "site_rank")
    )


def _build_discount_steps(item: Row) -> Steps:
    start = item["rating"] + item["uncertainty_effect"]
    steps: Steps = {
        "rated": {"sentence": "", "value": format_score(start)},
        **_build_change_steps(
            item, start, {key: item[key] for key in ("owner_activity_effect", "discount_effect")}
        ),
    }
    factors = {
        "rated": start - item["rating_floor"],
        "owner_activity_effect": item["owner_factor"],
        "discount_effect": _compute_age_factor(item),
    }
    for key, step in steps.items():
        step["contribution"] = f"{math.log(max(factors[key], 1e-300)):.3f}"
        if "change" in step:
            step["share"] = f"{100 * factors[key]:.3g}%"
    return steps | _build_total_step(item, "discounted_rating", _describe_rank(item, "discounted_rank"))


def _build_trending_steps(item: Row, rank_column: str) -> Steps:
    sentence = (
        "A full vote adds 1 for the top score and takes 1 for the lowest, and that halves every "
        f"{format_duration(item['trending_half_life_days'])}. {_describe_rank(item, rank_column)}"
    )
    return _build_total_step(item, "trending_score", sentence)


def _build_start_step(item: Row, start: float, is_rescaled: bool = False) -> Steps:
    if not item["vote_count"]:
        key, sentence = "unvoted", "It has no votes yet, so it starts from the prior."
    else:
        key, sentence = "average", f"From {format_count(item['vote_count'], 'vote')}."
        if is_rescaled:
            average = format_score(item["average_score"])
            sentence += f" It is {average} on its collection's scale, and this on the site's."
    value = format_score(start)
    return {key: {"sentence": sentence, "value": value, "contribution": value}}


def _build_change_steps(item: Row, score: float, effects: dict[str, float]) -> Steps:
    steps: Steps = {}
    for key, effect in effects.items():
        score += effect
        if abs(effect) >= _MIN_VISIBLE_CHANGE:
            change = f"{effect:+.3f}"
            steps[key] = {
                "sentence": _describe_effect(item, key, effect),
                "value": format_score(round(score, 9)),
                "change": change,
                "contribution": change,
            }
    return steps


def _build_total_step(item: Row, key: str, sentence: str) -> Steps:
    return {key: {"sentence": sentence, "value": format_score(item[key])}}


def _build_rating_totals(item: Row, rating_column: str, rank_column: str) -> Steps:
    rank_sentence = _describe_rank(item, rank_column)
    if not item["ranks_by_lower_bound"]:
        return _build_total_step(item, rating_column, rank_sentence)
    rating, lower_bound_column = item[rating_column], f"{rating_column}_low"
    return (
        _build_total_step(item, rating_column, "The best guess at its true mean.")
        | _build_change_steps(item, rating, {"uncertainty_effect": item[lower_bound_column] - rating})
        | _build_total_step(item, lower_bound_column, rank_sentence)
    )


def _compute_age_factor(item: Row) -> float:
    return float(item["discount_factor"] / item["owner_factor"]) if item["owner_factor"] else 1


def _describe_rank(item: Row, rank_column: str) -> str:
    if item["is_listed"] is False:  # Null in a ranking that an older release published.
        return "It is unlisted, so it has no rank."
    rank, location = item[rank_column], LEADERBOARDS[rank_column].location
    if item["has_collections"] and not rank_column.startswith("site_"):
        location += " in its collection"
    if rank:
        return f"Number {rank:,} {location}."
    reason = "Its trend is negative" if rank_column == "trending_rank" else "It has too few votes"
    return f"{reason}, so it has no rank {location}."


def _describe_effect(item: Row, key: str, effect: float) -> str:
    comparative = "more" if effect > 0 else "less"
    match key:
        case "calibration_effect":
            direction = "lower" if effect > 0 else "higher"
            return f"Its voters score {direction} than other members do, so their scores are corrected."
        case "vote_weight_effect" if not item["effective_votes"]:
            return "Its votes all have the weight 0, so the prior stands in."
        case "vote_weight_effect":
            return f"The site gives some votes more weight than others, and those like it {comparative}."
        case "vote_age_effect":
            return f"Recent votes count most, and they like it {comparative} than the older ones."
        case "weight_effect":
            voters = "Established members" if item["method"] == "guarded" else "Members who vote a lot"
            return f"{voters} count most, and they like it {comparative} than its other voters do."
        case "prior_effect":
            scope = "its collection's" if item["has_collections"] else "the"
            return _describe_shrinkage(
                item, effect, scope, item["collection_prior_mean"], item["prior_votes"]
            )
        case "site_prior_effect":
            prior_mean, prior_votes = item["site_prior_mean"], item["site_prior_votes"]
            return _describe_shrinkage(item, effect, "the whole site's", prior_mean, prior_votes)
        case "owner_prior_effect":
            return (
                f"Its owner's other items are liked {comparative} than is usual, "
                f"which moves its prior to {format_score(item['prior_mean'])}."
            )
        case "site_owner_prior_effect":
            return f"Its owner's other items are liked {comparative} than is usual on the site."
        case "uncertainty_effect":
            return "The ranks go by the lowest that its true mean is likely to be. More votes narrow the gap."
        case "owner_activity_effect":
            return (
                f"Its owner's last visit and response rate leave it {item['owner_factor']:.0%} of its worth."
            )
    age_factor = _compute_age_factor(item)
    percentage = f"{age_factor:.0%}" if age_factor >= 0.01 else "under 1%"
    return f"{_describe_age(item)}, which leaves it {percentage} of its worth."


def _describe_shrinkage(
    item: Row, effect: float, scope: str, prior_mean: float | None, prior_votes: float | None
) -> str:
    direction = "up" if effect > 0 else "down"
    weight = f"Its votes weigh as much as {format_count(item['effective_votes'], 'full vote')}"
    if prior_votes is None:
        return f"{weight}, and it is pulled {direction} toward {scope} prior."
    shrinkage = prior_votes / (prior_votes + item["effective_votes"])
    prior = f"{scope} prior as {format_count(prior_votes, 'vote')} of {format_score(prior_mean, 2)}"
    return f"{weight}, and {prior}. So it is pulled {shrinkage:.0%} of the way {direction} to that."


def _describe_age(item: Row) -> str:
    """Name the timestamp that the age counts from. As in the ranks, ignore one over a day after `as_of`."""
    age_days = item["age_days"]
    age = format_duration(age_days)
    created_days, updated_days = (
        None if days is None or days < -1 else max(days, 0)
        for days in (item["days_since_created"], item["days_since_updated"])
    )
    if created_days is None and updated_days is None:
        return f"It has no usable date, so it counts as old as its collection's oldest item, {age}"
    if updated_days is None or (
        created_days is not None and math.isclose(age_days, created_days, abs_tol=1e-6)
    ):
        return f"It was listed {age} ago"
    if created_days is None:
        return f"It was last edited {age} ago"
    origin = "from the edit" if math.isclose(age_days, updated_days, abs_tol=1e-6) else f"as {age}"
    return (
        f"It was listed {format_duration(created_days)} ago and edited {format_duration(updated_days)} ago. "
        f"Its age counts {origin}"
    )
