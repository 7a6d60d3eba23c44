"""Fits the discount to the decay of an item's vote rate with its age, by maximum likelihood.

The likelihood is that of the votes' ages, conditional on each item's vote count in the observed period.
An item's popularity cancels out, so all items are fitted together.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from duckdb import DuckDBPyConnection

from fairrank.runner.plan import Plan
from fairrank.tune.split import MIN_SET_VOTE_COUNT, VoteSplit, find_overriding_collections

# From one hour to about nine years, in steps of 19%.
_HALF_LIVES_DAYS = tuple(float(f"{2 ** (step / 4) / 24:.2g}") for step in range(66))
# Geometric age bins. The unit is an hour, or a day if the votes have only dates.
_BIN_EDGES = sorted({0, *(round(2 ** (step / 4)) for step in range(96))})

# A bin that was only partly observed for an item is omitted, because its vote rate would be too low.
_AGE_HISTOGRAM_QUERY = """
    with
    bins as (select unnest($bin_edges) as edge, generate_subscripts($bin_edges, 1) - 1 as bin_index),
    votes as not materialized (from tuning_votes where (voted_at > $training_end) = $is_holdout),
    period as (select min(voted_at) as starts_at, max(voted_at) as ends_at from votes),
    items as (
        select
            item_id,
            item_time,
            greatest(date_diff($unit, item_time, starts_at) + 1, 0) as start_age,
            date_diff($unit, item_time, ends_at) as end_age
        from fairrank__item_ranks, period
        where least(created_at, updated_at) <= as_of and collection_id not in $overriding_collections
    ),
    binned_items as (
        select item_id, item_time, start_bins.bin_index as start_bin, end_bins.bin_index as end_bin
        from items
        asof join bins as start_bins on start_age <= start_bins.edge
        asof join bins as end_bins on end_age >= end_bins.edge
    ),
    -- An asof join sorts its input, so the votes are aggregated first.
    age_counts as (
        select start_bin, end_bin, date_diff($unit, item_time, voted_at) as age, sum(vote_count) as vote_count
        from votes join binned_items on item_key::text = item_id
        group by all
    )
    select start_bin, end_bin, bin_index, sum(vote_count)
    from age_counts asof join bins on age >= edge
    where bin_index >= start_bin and bin_index < end_bin
    group by all
"""


@dataclass(frozen=True)
class Discount:
    shape: str
    half_life_days: float


@dataclass(frozen=True)
class DiscountFit:
    """`likelihood_ratio` is that of `best` to `current`, per holdout vote.

    `is_at_resolution_limit` is true if the timestamps cannot resolve a half-life shorter than that of `best`.
    """

    current: Discount
    best: Discount
    likelihood_ratio: float
    holdout_vote_count: int
    is_at_resolution_limit: bool

    @property
    def is_significant(self) -> bool:
        """Whether the likelihood ratio of the whole holdout exceeds 10."""
        return bool(self.likelihood_ratio > 10 ** (1 / self.holdout_vote_count))

    @property
    def recommended_settings(self) -> dict[str, Any]:
        if not self.is_significant:
            return {}
        if self.best.shape == "none":
            return {"discount": "none"}
        return {"discount": self.best.shape, "half_life_days": self.best.half_life_days}


@dataclass(frozen=True)
class _AgeHistogram:
    """Vote counts by age bin, and by [start bin][end bin] of the range in which the item was observed."""

    bin_counts: Counter[int]
    range_counts: dict[int, Counter[int]]


def fit_discount(database: DuckDBPyConnection, plan: Plan, split: VoteSplit) -> DiscountFit | None:
    """Return None if too few votes are on items with a timestamp."""
    [(has_time_of_day,)] = database.execute(
        "select bool_or(voted_at <> date_trunc('day', voted_at)) from tuning_votes"
    ).fetchall()
    unit, unit_days = ("hour", 1 / 24) if has_time_of_day else ("day", 1)
    training = _fetch_age_histogram(database, plan, split, unit, is_holdout=False)
    holdout = _fetch_age_histogram(database, plan, split, unit, is_holdout=True)
    holdout_vote_count = holdout.bin_counts.total()
    if min(training.bin_counts.total(), holdout_vote_count) < MIN_SET_VOTE_COUNT:
        return None

    # On average an item is created in the middle of a time unit, so the edges are shifted by half a unit.
    bins = list(pairwise(max(edge - 0.5, 0) * unit_days for edge in _BIN_EDGES))
    bin_widths = [end - start for start, end in bins]
    bin_centers = [(start + end) / 2 for start, end in bins]
    current = Discount(plan.settings["discount"], plan.settings["half_life_days"])
    half_lives = [days for days in _HALF_LIVES_DAYS if days >= 0.9 * unit_days]
    candidates = [current, Discount("none", current.half_life_days)]
    candidates += [Discount(shape, days) for shape in ("hyperbolic", "exponential") for days in half_lives]
    log_rates = {
        discount: _fetch_log_discounts(database, plan, discount, bin_centers) for discount in candidates
    }

    best = max(
        candidates, key=lambda discount: _compute_log_likelihood(training, log_rates[discount], bin_widths)
    )
    log_ratio = _compute_log_likelihood(holdout, log_rates[best], bin_widths)
    log_ratio -= _compute_log_likelihood(holdout, log_rates[current], bin_widths)
    return DiscountFit(
        current=current,
        best=best,
        # exp overflows above 709.
        likelihood_ratio=math.exp(min(log_ratio / holdout_vote_count, 700)),
        holdout_vote_count=holdout_vote_count,
        is_at_resolution_limit=best.half_life_days == half_lives[0],
    )


def _fetch_age_histogram(
    database: DuckDBPyConnection, plan: Plan, split: VoteSplit, unit: str, is_holdout: bool
) -> _AgeHistogram:
    parameters = {
        "bin_edges": _BIN_EDGES,
        "training_end": split.training_end,
        "is_holdout": is_holdout,
        "unit": unit,
        "overriding_collections": find_overriding_collections(plan, "discount", "half_life_days"),
    }
    histogram = _AgeHistogram(Counter(), defaultdict(Counter))
    rows = database.execute(_AGE_HISTOGRAM_QUERY, parameters).fetchall()
    for start_bin, end_bin, bin_index, vote_count in rows:
        histogram.bin_counts[bin_index] += vote_count
        histogram.range_counts[start_bin][end_bin] += vote_count
    return histogram


def _fetch_log_discounts(
    database: DuckDBPyConnection, plan: Plan, discount: Discount, ages_days: list[float]
) -> list[float]:
    query = f"""
        select {plan.formulas["log_discount"]}
        from (select ? as discount, ?::double as half_life_days, unnest(?::double[]) as age_days)
        order by age_days
    """
    rows = database.execute(query, [discount.shape, discount.half_life_days, ages_days]).fetchall()
    return [log_discount for (log_discount,) in rows]


def _compute_log_likelihood(
    histogram: _AgeHistogram, log_rates: list[float], bin_widths: list[float]
) -> float:
    log_likelihood = sum(count * log_rates[bin_index] for bin_index, count in histogram.bin_counts.items())
    for start_bin, end_bin_counts in histogram.range_counts.items():
        # Integrate relative to the maximum rate, to avoid underflow.
        max_log_rate = log_rates[start_bin]
        bins = zip(log_rates[start_bin:], bin_widths[start_bin:], strict=True)
        integrals = list(accumulate(math.exp(log_rate - max_log_rate) * width for log_rate, width in bins))
        log_likelihood -= sum(
            count * (max_log_rate + math.log(integrals[end_bin - start_bin - 1]))
            for end_bin, count in end_bin_counts.items()
        )
    return log_likelihood
