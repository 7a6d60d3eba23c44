"""The weighted ranking as a one-off script, with no checks: python polars_peer.py DIRECTORY OUTPUT."""

import sys
from datetime import datetime
from pathlib import Path

import polars as pl


def scan_input(data_directory: Path, name: str) -> pl.LazyFrame:
    return pl.scan_parquet(data_directory / f"{name}.parquet")


def rank_items(data_directory: Path) -> pl.LazyFrame:
    # The files are in time order, so a pair's last row is its latest_votes.
    pair_columns = ["member_id", "item_id"]
    latest_votes = (
        scan_input(data_directory, "votes")
        .select(*pair_columns, "score")
        .unique(pair_columns, keep="last")
        .collect()
        .lazy()
    )
    item_totals = (
        latest_votes.join(latest_votes.group_by("member_id").len("member_vote_count"), on="member_id")
        .with_columns(pl.col("member_vote_count").cast(pl.Float64))
        .group_by("item_id")
        .agg(
            vote_count=pl.len(),
            score_sum=pl.sum("score"),
            weighted_score=pl.col("score").dot("member_vote_count") / pl.sum("member_vote_count"),
        )
    )
    prior_votes = pl.mean("vote_count").over("collection_id")
    prior_mean = (pl.sum("score_sum") / pl.sum("vote_count")).over("collection_id")
    rating = (pl.col("vote_count") * pl.col("weighted_score") + prior_votes * prior_mean) / (
        pl.col("vote_count") + prior_votes
    )
    age_weeks = (datetime(2027, 1, 1) - pl.col("updated_at")).dt.total_seconds() / (7 * 86400)
    return (
        scan_input(data_directory, "items")
        .join(item_totals, on="item_id", how="left")
        .fill_null(0)
        .with_columns(bayesian_rating=rating)
        .with_columns(
            rank=(-pl.col("bayesian_rating") / (1 + age_weeks)).rank("ordinal").over("collection_id")
        )
    )


if __name__ == "__main__":
    rank_items(Path(sys.argv[1])).sink_parquet(sys.argv[2])
