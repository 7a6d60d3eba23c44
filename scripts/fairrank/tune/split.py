"""Splits the counted votes by time into a training set, a validation set and a test set."""

from dataclasses import dataclass
from datetime import datetime

from duckdb import DuckDBPyConnection

from fairrank.errors import FairrankError, Option
from fairrank.runner.plan import Plan

MIN_SET_VOTE_COUNT = 100

_COUNTED_VOTES = "int_fairrank__counted_votes"
_COUNTED_VOTES_AFTER_HOLD = "int_fairrank__counted_votes_after_hold"


@dataclass(frozen=True)
class VoteSplit:
    """The votes are in the table `tuning_votes`. A set includes its end time."""

    training_end: datetime
    validation_end: datetime
    training_vote_count: int
    validation_vote_count: int
    test_vote_count: int


def split_votes(database: DuckDBPyConnection, plan: Plan, holdout: float) -> VoteSplit:
    """`holdout` is the fraction of the votes in the validation and test sets together."""
    counted_votes = _COUNTED_VOTES_AFTER_HOLD if _COUNTED_VOTES_AFTER_HOLD in plan.models else _COUNTED_VOTES
    database.execute(
        f"""
        create table tuning_votes as
        select item_key, merged_score as score, merged_voted_at as voted_at, vote_count
        from {counted_votes} where merged_vote_count > 0 and merged_voted_at is not null
        """
    )
    [(training_end, validation_end, *vote_counts)] = database.execute(
        """
        with
        training_set as (
            select quantile_disc(voted_at, $training_fraction) as training_end from tuning_votes
        ),
        validation_set as (
            select quantile_disc(voted_at, 0.5) as validation_end
            from tuning_votes, training_set where voted_at > training_end
        )
        select
            any_value(training_end),
            any_value(validation_end),
            coalesce(sum(vote_count) filter (voted_at <= training_end), 0),
            coalesce(sum(vote_count) filter (voted_at > training_end and voted_at <= validation_end), 0),
            coalesce(sum(vote_count) filter (voted_at > validation_end), 0)
        from tuning_votes, training_set, validation_set
        """,
        {"training_fraction": 1 - holdout},
    ).fetchall()
    if training_end is None:
        raise FairrankError(
            "missing_vote_timestamps",
            "tuning needs vote timestamps. Name their column with {option}.",
            option=Option("columns", "voted_at", "NAME"),
        )
    if min(vote_counts) < MIN_SET_VOTE_COUNT:
        raise FairrankError(
            "too_few_votes",
            "too few votes to tune: the training, validation and test sets have {vote_counts} votes, and "
            "each needs {min_count}. --holdout sets the fraction in the last two.",
            vote_counts=vote_counts,
            min_count=MIN_SET_VOTE_COUNT,
        )
    return VoteSplit(training_end, validation_end, *vote_counts)


def find_overriding_collections(plan: Plan, *setting_names: str) -> list[str]:
    """Return the collections that override one of the settings, and so ignore a tuned value."""
    overrides = plan.settings["collection_settings"]
    return [collection_id for collection_id in overrides if overrides[collection_id].keys() & setting_names]
