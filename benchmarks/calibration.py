"""Measures how often each way to rank a judged panel puts two items in the wrong order.

    python -m benchmarks.calibration ratings.dat

A panel has 120 items, 40 members and 3 votes an item. A synthetic score is the item's quality plus the
member's bias plus noise, rounded to an integer from 1 to 10. A real panel is sampled from Simon Dooms'
MovieTweetings, and a film's quality is its mean score outside the panel. A tie counts as half a wrong pair.

The exit code is 1 unless calibration beats z-scores on every kind of panel, and misorders at least 30% fewer
pairs than the mean where the bias is largest.
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import duckdb
import fairrank
import polars

PANEL_COUNT, ITEM_COUNT, MEMBER_COUNT, VOTES_PER_ITEM = 200, 120, 40, 3
QUALITY_DEVIATION, NOISE_DEVIATION = 1.25, 0.85
ACTIVE_MEMBER_COUNT, MIN_OUTSIDE_VOTES = 100, 20
LARGEST_BIAS = "bias with a standard deviation of 1.5"

COUNT_MISORDERED_PAIRS = """
    with z_scores as (
        select *,
            coalesce((score - avg(score) over member) / nullif(stddev_pop(score) over member, 0), 0) z_score
        from votes
        window member as (partition by member_id)
    ),
    estimates as (
        select panel_id, quality, round(avg(score), 6) as mean_score, round(avg(z_score), 6) as z_score,
            round(rating, 6) as rating
        from z_scores join ratings using (item_id)
        group by panel_id, item_id, quality, rating
    )
    select
        avg(1 + sign(worse.mean_score - better.mean_score)) / 2,
        avg(1 + sign(worse.z_score - better.z_score)) / 2,
        avg(1 + sign(worse.rating - better.rating)) / 2
    from estimates as better
    join estimates as worse on better.panel_id = worse.panel_id and better.quality > worse.quality
"""


class Vote(NamedTuple):
    member_id: str
    item_id: str
    score: float
    quality: float


def generate_panel(rng: random.Random, bias_deviation: float, track_count: int = 1) -> list[Vote]:
    """Tracks share no member, and their mean qualities have a standard deviation of 1."""
    votes = []
    for track in range(track_count):
        track_quality = rng.gauss(5.5, 1 if track_count > 1 else 0)
        biases = {f"{track}-{n}": rng.gauss(0, bias_deviation) for n in range(MEMBER_COUNT // track_count)}
        vote_counts: Counter[str] = Counter()
        for item in range(ITEM_COUNT // track_count):
            quality = rng.gauss(track_quality, QUALITY_DEVIATION)
            # Each item goes to the members with the fewest votes so far.
            for member_id in sorted(biases, key=lambda name: (vote_counts[name], rng.random()))[
                :VOTES_PER_ITEM
            ]:
                vote_counts[member_id] += 1
                score = round(rng.gauss(quality + biases[member_id], NOISE_DEVIATION))
                votes.append(Vote(member_id, f"{track}-{item}", min(max(score, 1), 10), quality))
    return votes


def load_sampler(path: Path) -> Callable[[random.Random], list[Vote]]:
    """Return a function that draws a panel from the most active members in MovieTweetings' ratings.dat."""
    scores: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for line in path.read_text().splitlines():
        member_id, item_id, score, _ = line.split("::")
        scores[item_id][member_id] = int(score)
    vote_counts = Counter(member_id for item_scores in scores.values() for member_id in item_scores)
    active_members = [member_id for member_id, _ in vote_counts.most_common(ACTIVE_MEMBER_COUNT)]

    def sample_panel(rng: random.Random) -> list[Vote]:
        members = set(rng.sample(active_members, MEMBER_COUNT))
        voters = {item_id: sorted(item_scores.keys() & members) for item_id, item_scores in scores.items()}
        eligible_ids = [
            item_id
            for item_id, item_voters in voters.items()
            if VOTES_PER_ITEM <= len(item_voters) <= len(scores[item_id]) - MIN_OUTSIDE_VOTES
        ]
        votes = []
        for item_id in rng.sample(eligible_ids, ITEM_COUNT):
            quality = fmean(score for member_id, score in scores[item_id].items() if member_id not in members)
            for member_id in rng.sample(voters[item_id], VOTES_PER_ITEM):
                votes.append(Vote(member_id, item_id, scores[item_id][member_id], quality))
        return votes

    return sample_panel


def compute_ratings(votes: polars.DataFrame) -> polars.DataFrame:
    """Return each item's mean calibrated score. With equal vote counts, any prior gives the same order."""
    with fairrank.rank(
        votes.select("member_id", "item_id", "score"),
        calibrate_members=True,
        method="unweighted",
        prior_votes=0,
        min_score=-20,
        max_score=20,
    ) as ranking:
        return polars.DataFrame(ranking.table().select("item_id, rating"))


def compute_batched_ratings(votes: polars.DataFrame) -> polars.DataFrame:
    """Rank all panels in one build. They share no ids, and centering gives them the same mean score."""
    panel_mean = polars.col("score").mean().over("panel_id")
    offsets = votes.select("item_id", offset=panel_mean).unique("item_id")
    ratings = compute_ratings(votes.with_columns(polars.col("score") - panel_mean)).join(
        offsets, on="item_id"
    )
    ratings = ratings.select("item_id", polars.col("rating") + polars.col("offset"))

    separate_ratings = compute_ratings(votes.filter(panel_id=0)).join(
        ratings, on="item_id", suffix="_batched"
    )
    if any(abs(rating - batched) > 1e-6 for _, rating, batched in separate_ratings.iter_rows()):
        raise RuntimeError("the ratings of the first panel differ from those of a separate build")
    return ratings


def measure_misordered_shares(
    create_panel: Callable[[random.Random], list[Vote]], panel_count: int = PANEL_COUNT
) -> tuple[float, ...]:
    """Return the share of wrong pairs by the mean, by z-scores and by calibration."""
    rows = [
        (panel_id, f"{panel_id}-{member_id}", f"{panel_id}-{item_id}", float(score), quality)
        for panel_id in range(panel_count)
        for member_id, item_id, score, quality in create_panel(random.Random(panel_id))
    ]
    votes = polars.DataFrame(rows, schema=["panel_id", *Vote._fields], orient="row")
    with duckdb.connect() as database:
        database.register("votes", votes)
        database.register("ratings", compute_batched_ratings(votes))
        return database.sql(COUNT_MISORDERED_PAIRS).fetchall()[0]


def main() -> None:
    panels: dict[str, Callable[[random.Random], list[Vote]]] = {
        "synthetic, no bias": partial(generate_panel, bias_deviation=0),
        "bias with a standard deviation of 0.7": partial(generate_panel, bias_deviation=0.7),
        LARGEST_BIAS: partial(generate_panel, bias_deviation=1.5),
        "0.7, in 8 tracks that share no member": partial(generate_panel, bias_deviation=0.7, track_count=8),
        "sampled from MovieTweetings": load_sampler(Path(sys.argv[1])),
    }
    failed_labels = []
    print("| panel | mean | z-scores | calibration |\n| --- | --- | --- | --- |")
    for label, create_panel in panels.items():
        by_mean, by_z_score, by_calibration = measure_misordered_shares(create_panel)
        print(f"| {label} | {by_mean:.1%} | {by_z_score:.1%} | {by_calibration:.1%} |")
        if by_calibration >= by_z_score or (label == LARGEST_BIAS and by_calibration > 0.7 * by_mean):
            failed_labels.append(label)
    if failed_labels:
        sys.exit(f"calibration is not accurate enough for: {'; '.join(failed_labels)}")


if __name__ == "__main__":
    main()
