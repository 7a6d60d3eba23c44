"""The data model that the stages read and mutate."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from functools import cached_property

from reference.values import parse_boolean, parse_text, round_half_up, safe_divide

DEFAULTS = {
    "as_of": "now",
    "min_score": None,
    "max_score": None,
    "unrated_scores": [],
    "anonymous_ids": [],
    "method": "guarded",
    "calibrate_members": False,
    "prior_votes": "auto",
    "prior_mean": "auto",
    "min_votes": 1,
    "discounted_min_votes": 0,
    "active_days": 7,
    "inactive_votes": "count",
    "probation_days": 90,
    "discount": "hyperbolic",
    "half_life_days": 30,
    "vote_half_life_days": None,
    "collection_settings": {},
    "item_time": "updated",
    "owner_prior_votes": None,
    "owner_half_life_days": None,
    "response_rate_weight": None,
    "confidence": 0.95,
    "rank_by": "rating",
    "windows": {"hour": 1 / 24, "day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365},
    "window_error": None,
    "top_n": 100,
    "trending_half_life_days": 7,
}
METHODS = ("unweighted", "weighted", "guarded")


@dataclass
class Vote:
    row: dict
    member_id: str | None
    item_id: str | None
    score: Fraction | None = None
    voted_at: datetime | None = None
    count: int = 1
    weight: Fraction = Fraction(1)
    segment: str | None = None
    vote_id: str | None = None
    is_deleted: bool = False
    is_blank: bool = False
    is_unrated: bool = False
    reason: str | None = None
    voter: "Voter | None" = None
    # The member's bias, on the scale of `score`.
    bias: Fraction = Fraction(0)

    @property
    def calibrated_score(self):
        return self.score - self.bias


@dataclass
class Voter:
    """A member or, if `member_id` is None, the `member_count` anonymous voters of one aggregated row."""

    member_id: str | None
    member_count: int = 1
    is_active: bool = False
    joined_at: datetime | None = None
    tenure: int = 0
    probation_days: int = 0
    vote_count: int = 0
    ratio: Fraction | None = None
    weight: Fraction = Fraction(0)


@dataclass
class Item:
    """A rated entity: an item, an item within one segment, or an owner."""

    item_id: str
    row: dict = field(default_factory=dict)
    collection_id: str = "default"
    votes: list = field(default_factory=list)
    vote_count: int = 0
    # Keyed by method: the mean score, the effective vote count and the Bayesian rating.
    score: dict = field(default_factory=dict)
    effective_votes: dict = field(default_factory=dict)
    ratings: dict = field(default_factory=dict)
    rating: Fraction | None = None
    site_rating: Fraction | None = None
    rating_low: Fraction | None = None
    rating_high: Fraction | None = None
    site_rating_low: Fraction | None = None
    owner_factor: Fraction = Fraction(1)
    time: datetime | None = None
    age_days: Fraction | None = None
    log_factor: float = 0.0
    floor: Fraction = Fraction(0)
    rating_rank: int | None = None
    site_rank: int | None = None
    discounted_rank: int | None = None
    trending_score: float | None = None
    trending_rank: int | None = None
    site_trending_rank: int | None = None

    @property
    def is_listed(self):
        return parse_text(self.row.get("is_listed")) is None or parse_boolean(self.row["is_listed"])

    @property
    def owner_id(self):
        return parse_text(self.row.get("owner_id"))

    @cached_property
    def average(self):
        return safe_divide(sum(vote.count * vote.score for vote in self.votes), self.vote_count)

    @cached_property
    def squared_deviations(self):
        """The sum of squared deviations. Squares are rounded to nine decimals, like scores."""
        squares = sum(vote.count * round_half_up(vote.score**2, 9) for vote in self.votes)
        return squares - self.vote_count * (self.average or 0) ** 2


@dataclass
class Site:
    settings: dict
    votes: list
    member_rows: dict | None
    item_rows: dict | None
    exclusions: list
    banned_ids: set
    tag_rows: list | None
    as_of: datetime | None = None
    last_voted_at: datetime | None = None
    # `remaining_votes`, with each member's segment votes on an item merged into one.
    counted_votes: list = field(default_factory=list)
    voters: list = field(default_factory=list)
    items: dict = field(default_factory=dict)
    mean_vote_count: Fraction | None = None
    probation_days: int = 0
    guest_probation_days: int = 0
    vote_cap: int = 1
    # By member id, on the site's scale.
    biases: dict = field(default_factory=dict)
    is_likes_only: bool = False
    # The lowest and highest score that isn't rare, among the collections on the site's scale.
    common_range: tuple | None = None
    # (low, high), keyed by collection id, and by None for the whole site.
    scales: dict = field(default_factory=dict)
    # The lowest score that an item can have, by collection id.
    lowest_scores: dict = field(default_factory=dict)
    # (prior votes, prior mean) by method, with the same keys as `scales`.
    priors: dict = field(default_factory=dict)
    # (vote variance, item variance), with the same keys as `scales`.
    variances: dict = field(default_factory=dict)

    def get_setting(self, name, collection_id=None):
        return self.settings["collection_settings"].get(collection_id, {}).get(name, self.settings[name])

    def has_own_scale(self, collection_id):
        overrides = self.settings["collection_settings"].get(collection_id, {})
        return any(overrides.get(name) is not None for name in ("min_score", "max_score"))

    @property
    def remaining_votes(self):
        """The votes that have no exclusion reason yet."""
        return [vote for vote in self.votes if vote.reason is None]

    def get_collection_id(self, item_id):
        return parse_text((self.item_rows or {}).get(item_id, {}).get("collection_id")) or "default"

    @property
    def collections(self):
        grouped = defaultdict(list)
        for item in self.items.values():
            grouped[item.collection_id].append(item)
        return grouped
