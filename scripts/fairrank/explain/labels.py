"""The display text of leaderboards, steps and terms, shared by `explain` and the report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Leaderboard:
    """`location` follows a rank in a sentence. `start_clause` ends a comparison that the first step decides.

    If `base_rank` is set, the steps start from the total of that leaderboard.
    `site_rank` is the leaderboard's counterpart over all collections.
    """

    name: str
    location: str
    description: str
    start_clause: str
    base_rank: str | None = None
    site_rank: str | None = None


_START_SCORES = "{above.start_text} to {below.start_text}"
_TREND_DESCRIPTION = (
    "The most liked lately. Recent good votes add to the trend, and recent poor ones take from it."
)
_TREND_CLAUSE = "because it has had more likes lately, less the dislikes"

# Keyed by the rank column of fairrank__item_ranks.
LEADERBOARDS = {
    "rating_rank": Leaderboard(
        "Best rated",
        "among the best rated",
        "The best liked of all time. An item needs many good votes to stand high.",
        f"mainly because it starts higher, {_START_SCORES}",
        site_rank="site_rank",
    ),
    "site_rank": Leaderboard(
        "Best rated on the whole site",
        "on the whole site",
        "The best liked of all time, with one prior for all collections so that their items compare.",
        f"mainly because it starts higher, {_START_SCORES}",
    ),
    "trending_rank": Leaderboard(
        "Trending", "on the Trending list", _TREND_DESCRIPTION, _TREND_CLAUSE, site_rank="site_trending_rank"
    ),
    "site_trending_rank": Leaderboard(
        "Trending on the whole site", "on the whole site's Trending list", _TREND_DESCRIPTION, _TREND_CLAUSE
    ),
    "discounted_rank": Leaderboard(
        "Fresh",
        "on the Fresh list",
        "New and well rated. An item's rating wears down with its age, so a new one can lead on few votes.",
        f"mainly because it is rated higher, {_START_SCORES}",
        base_rank="rating_rank",
    ),
}

# In the order in which the steps apply.
STEP_LABELS = {
    "average": "Plain average",
    "unvoted": "Prior",
    "unrated": "No rating",
    "rated": "Rating",
    "calibration_effect": "Bias of the voters",
    "vote_weight_effect": "Weight of the votes",
    "vote_age_effect": "Age of the votes",
    "weight_effect": "Weight of the voters",
    "prior_effect": "Prior",
    "site_prior_effect": "Site's prior",
    "owner_prior_effect": "Owner's record",
    "site_owner_prior_effect": "Owner's record",
    "rating": "Rating",
    "site_rating": "Site rating",
    "uncertainty_effect": "Uncertainty",
    "rating_low": "Cautious rating",
    "site_rating_low": "Cautious site rating",
    "owner_activity_effect": "Owner's activity",
    "discount_effect": "Age of the item",
    "discounted_rating": "Fresh score",
    "trending_score": "Trend",
}

GLOSSARY = {
    "Rating": "The average of an item's votes, with the voters weighed and a pull toward the prior.",
    "Prior": "The score expected of an item before it has votes. It counts as some extra votes on every "
    "item, so that a few lucky ones can't win.",
    "Full vote": "The vote of an established member. Under the guarded method, that of a new or rarely seen "
    "account counts as a fraction of one.",
}
METHOD_DESCRIPTIONS = {
    "unweighted": "Every vote counts the same.",
    "weighted": "The more a member votes, the more each of their votes counts.",
    "guarded": "Established members count in full, and new or rarely seen accounts for less.",
}


def format_count(number: float, noun: str) -> str:
    text = f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
    return f"{text} {noun}" if text == "1" else f"{text} {noun}s"


def format_duration(days: float) -> str:
    return format_count(round(days * 24), "hour") if days < 2 else format_count(round(days), "day")
