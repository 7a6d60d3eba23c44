"""Measures how well each ordering predicts the next week's most liked items.

    python -m benchmarks.trending ratings.dat

The votes are Simon Dooms' MovieTweetings, from 0 to 10. A vote above the site's mean is a like, and one below
the scale's midpoint a dislike. For each of the last 20 weeks, the next week's net likes of an ordering's top
20 are divided by the maximum for any 20 items. The result is the mean of those ratios.
"""

import sys
from datetime import timedelta
from statistics import mean

import duckdb
import fairrank

WEEK_COUNT, TOP_COUNT = 20, 20

SORT_EXPRESSIONS = {
    "`trending_rank`": "trending_rank",
    "`rating_rank`": "rating_rank",
    "`discounted_rank`": "discounted_rank",
    "`vote_count`": "-vote_count",
    "`average_score`": "-average_score",
    "most votes last week": "-last_week_votes",
    "Hacker News' formula": "-(points - 1) / (age_hours + 2) ^ 1.8",
    "Reddit's hot": "age_hours / 12.5 - sign(points) * log10(greatest(abs(points), 1))",
}

CREATE_VOTES = """
    create table votes as
    select fields[1] as member_id, fields[2] as item_id, fields[3]::int as score,
        make_timestamp(fields[4]::bigint * 1000000) as voted_at
    from (select split(unnest(split(trim(content, chr(10)), chr(10))), '::') as fields from read_text(?))
"""
CREATE_ITEM_FEATURES = """
    create or replace table item_features as
    with likes as (
        select *,
            (score > avg(score) over ())::int - (score < 5)::int as net_likes,
            epoch(voted_at - $as_of) / 3600 as hour_offset
        from votes
    )
    select item_id,
        -min(hour_offset) as age_hours,
        sum(net_likes) filter (hour_offset <= 0) as points,
        count(*) filter (hour_offset > -168 and hour_offset <= 0) as last_week_votes,
        coalesce(sum(net_likes) filter (hour_offset > 0 and hour_offset <= 168), 0) as next_week_likes
    from likes
    group by all
    having age_hours >= 0
"""


def sum_next_week_likes(database: duckdb.DuckDBPyConnection, sort_expression: str) -> int:
    query = f"""
        select sum(next_week_likes) from (
            from ranks join item_features using (item_id)
            order by {sort_expression} nulls last, item_id limit {TOP_COUNT}
        )
    """
    return int(database.sql(query).fetchall()[0][0])


def main() -> None:
    database = duckdb.connect()
    database.execute(CREATE_VOTES, [sys.argv[1]])
    [(last_voted_at,)] = database.sql("select max(voted_at) from votes").fetchall()
    ratios: dict[str, list[float]] = {label: [] for label in SORT_EXPRESSIONS}
    for week_offset in range(1, WEEK_COUNT + 1):
        as_of = last_voted_at - timedelta(weeks=week_offset)
        votes = database.sql(f"from votes where voted_at <= '{as_of}'")
        # The data has no item timestamps, so an item's first vote is its creation time.
        items = votes.aggregate("item_id, min(voted_at) as created_at")
        database.register("ranks", fairrank.rank(votes, items=items, as_of=as_of).table("item_ranks").pl())
        database.execute(CREATE_ITEM_FEATURES, {"as_of": as_of})
        max_likes = sum_next_week_likes(database, "-next_week_likes")
        for label, sort_expression in SORT_EXPRESSIONS.items():
            ratios[label].append(sum_next_week_likes(database, sort_expression) / max_likes)
    print("| order | share of the best possible |\n| --- | --- |")
    for label, weekly_ratios in ratios.items():
        print(f"| {label} | {mean(weekly_ratios):.3f} |")


if __name__ == "__main__":
    main()
