{{ config(materialized='ephemeral') }}

{% set classified_votes = ref('fairrank', fairrank.resolve_hold('int_fairrank__classified_votes')) %}
{% set has_segments = 'segment' in fairrank.get_vote_roles() %}

with

-- With segments, the flagged rows that count are removed too, and their merged votes are added below.
removed_scores as (
    select
        item_key,
        score,
        cast(sum(vote_count) as bigint) as vote_count
    from {{ classified_votes }}
    where has_valid_score and (exclusion_reason is not null or {{ has_segments }})
    group by item_key, score
),

-- Subtracting from the counts of all valid scores avoids a scan of the votes.
remaining_scores as (
    select
        score_counts.item_key,
        score_counts.valid_score,
        score_counts.vote_count - coalesce(removed_scores.vote_count, 0) as vote_count
    from (select * from {{ ref('fairrank', 'int_fairrank__score_counts') }}) as score_counts
    left join removed_scores on score_counts.item_key = removed_scores.item_key and score_counts.valid_score = removed_scores.score
    where score_counts.valid_score is not null
)

select
    item_key,
    valid_score as score,
    vote_count,
    vote_count as input_vote_count
from remaining_scores
where vote_count <> 0

union all

select
    item_key,
    merged_score as score,
    merged_vote_count as vote_count,
    vote_count as input_vote_count
from {{ classified_votes }}
where exclusion_reason is null and {{ has_segments }}
