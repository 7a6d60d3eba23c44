"""Finds the method and `prior_votes` whose ratings of the training set best predict the later votes."""

import math
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from fairrank.config import METHODS
from fairrank.runner.plan import Plan
from fairrank.tune.split import VoteSplit, find_overriding_collections

_PRIOR_VOTES_GRID = (0.5, 1, 1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 75, 100, 200, 500)
# The method also determines the resistance to manipulation, so a small gain does not justify a change.
_MIN_METHOD_GAIN = 0.01

# One row per item, candidate and set. A null candidate_prior_votes stands for the current setting.
_CREATE_SQUARED_ERRORS = """
    create temp table squared_errors as
    with
    holdout as (
        select
            item_key::text as item_id,
            voted_at > $validation_end as is_test,
            sum(vote_count) as holdout_count,
            weighted_avg(score, vote_count) as holdout_mean,
            sum(vote_count * score * score) - holdout_count * holdout_mean * holdout_mean
                as squared_deviations
        from tuning_votes
        where voted_at > $training_end
        group by item_key, is_test
    ),
    -- Without an items input, an item whose first vote is in the holdout has no score row.
    scores as (
        from fairrank__item_scores semi join holdout using (item_id)
        union all by name
        select distinct item_id, 'default' as collection_id, 0 as aged_vote_count, 0 as guarded_weight_sum
        from holdout anti join fairrank__item_scores using (item_id)
    ),
    candidates as (
        select *, if(collection_id in $overriding_collections, null, candidate_prior_votes) as override
        from fairrank__collection_averages, unnest($grid::double[]) as grid(candidate_prior_votes)
    ),
    priors as (
        select * replace (
            coalesce(override, prior_votes) as prior_votes,
            coalesce(override, guarded_prior_votes) as guarded_prior_votes
        )
        from candidates
    ),
    predictions as ({predictions})
    select
        item_id, method, candidate_prior_votes, is_test, holdout_count,
        greatest(squared_deviations, 0) + holdout_count * (holdout_mean - rating) ^ 2 as squared_error
    from predictions join holdout using (item_id)
"""
_PREDICTIONS_QUERY = """
    select item_id, '{method}' as method, candidate_prior_votes, coalesce({rating}, prior_mean) as rating
    from scores join priors using (collection_id)
"""


@dataclass(frozen=True)
class Candidate:
    """The errors are root mean squares. `prior_votes` is None for the current setting."""

    method: str
    prior_votes: float | None
    validation_error: float
    test_error: float


@dataclass(frozen=True)
class PriorFit:
    """`margin_of_error` is two standard errors of `gain`."""

    plain_average: Candidate
    current_by_method: dict[str, Candidate]
    best_by_method: dict[str, Candidate]
    current: Candidate
    best: Candidate
    margin_of_error: float

    @property
    def gain(self) -> float:
        return self.current.test_error - self.best.test_error

    @property
    def recommended_settings(self) -> dict[str, Any]:
        if self.gain <= 1e-9:
            return {}
        if self.best.prior_votes is None:
            return {"method": self.best.method}
        return {"method": self.best.method, "prior_votes": self.best.prior_votes}


def fit_prior(database: DuckDBPyConnection, plan: Plan, split: VoteSplit) -> PriorFit:
    """The item scores and collection averages in `database` must be built as of `split.training_end`."""
    candidates = _evaluate_candidates(database, plan, split)
    current_by_method = {
        candidate.method: candidate for candidate in candidates if candidate.prior_votes is None
    }
    plain_average = current_by_method.pop("average")
    best_by_method = {
        method: min(
            (candidate for candidate in candidates if candidate.method == method), key=_round_validation_error
        )
        for method in METHODS
    }
    current = current_by_method[plan.settings["method"]]
    best = min(best_by_method.values(), key=_round_validation_error)
    if best.validation_error >= best_by_method[current.method].validation_error * (1 - _MIN_METHOD_GAIN):
        best = best_by_method[current.method]
    margin_of_error = _compute_margin_of_error(database, current, best, split.test_vote_count)
    return PriorFit(plain_average, current_by_method, best_by_method, current, best, margin_of_error)


def _evaluate_candidates(database: DuckDBPyConnection, plan: Plan, split: VoteSplit) -> list[Candidate]:
    ratings = {method: plan.formulas[f"{method}_rating"] for method in METHODS}
    predictions = " union all ".join(
        _PREDICTIONS_QUERY.format(method=method, rating=rating)
        for method, rating in {**ratings, "average": "average_score"}.items()
    )
    database.execute(
        _CREATE_SQUARED_ERRORS.format(predictions=predictions),
        {
            "training_end": split.training_end,
            "validation_end": split.validation_end,
            "grid": [None, *_PRIOR_VOTES_GRID],
            "overriding_collections": find_overriding_collections(plan, "prior_votes"),
        },
    )
    rows = database.execute(
        """
        select
            method,
            candidate_prior_votes,
            sqrt(sum(squared_error) filter (not is_test) / sum(holdout_count) filter (not is_test)),
            sqrt(sum(squared_error) filter (is_test) / sum(holdout_count) filter (is_test))
        from squared_errors
        group by all
        order by candidate_prior_votes nulls first
        """
    ).fetchall()
    return [Candidate(*row) for row in rows]


def _compute_margin_of_error(
    database: DuckDBPyConnection, current: Candidate, best: Candidate, test_vote_count: int
) -> float:
    # The errors of one item's votes are correlated, so the items are the independent samples.
    [(variance,)] = database.execute(
        """
        select coalesce(count(*) * var_samp(best.squared_error - current.squared_error), 0)
        from squared_errors as best join squared_errors as current using (item_id, is_test)
        where is_test
            and best.method = ? and best.candidate_prior_votes is not distinct from ?
            and current.method = ? and current.candidate_prior_votes is null
        """,
        [best.method, best.prior_votes, current.method],
    ).fetchall()
    error_sum = best.test_error + current.test_error
    return 2 * math.sqrt(variance) / test_vote_count / error_sum if error_sum else 0


def _round_validation_error(candidate: Candidate) -> float:
    """Rounding keeps floating-point error from breaking ties."""
    return round(candidate.validation_error, 9)
