{{ config(enabled=fairrank.is_audit_enabled()) }}

with

score_counts as (
    select
        scale_id,
        merged_score as score,
        sum(merged_vote_count) as vote_count
    from {{ ref('fairrank', 'int_fairrank__vote_features') }}
    group by scale_id, merged_score
),

cumulative_counts as (
    select
        *,
        sum(vote_count) over (partition by scale_id order by score) as lower_tail_count,
        sum(vote_count) over (partition by scale_id order by score desc) as upper_tail_count,
        sum(vote_count) over (partition by scale_id) as total_count
    from score_counts
),

-- Percentiles, so that the bands fit any scale. Median scores are enough to demote a top item.
tails as (
    {% for direction, max_percent in [('up', 15), ('up', 35), ('down', 4), ('down', 15), ('down', 35), ('down', 60)] -%}
        select
            '{{ direction }}' as direction,
            {{ max_percent }} as max_percent
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

tail_counts as (
    select
        tails.*,
        cumulative_counts.*,
        case tails.direction when 'up' then cumulative_counts.upper_tail_count else cumulative_counts.lower_tail_count end as tail_count
    from tails
    cross join cumulative_counts
),

bands as (
    select
        scale_id,
        direction,
        min(score) as min_score,
        max(score) as max_score,
        {{ fairrank.safe_divide('sum(vote_count)', 'max(total_count)') }} as site_share
    from tail_counts
    -- The most extreme score is always included, unless it is the only one.
    where (tail_count * 100 <= total_count * max_percent or tail_count = vote_count) and vote_count < total_count
    group by scale_id, direction, max_percent
)

-- On a short scale, several percentiles give the same band.
select
    scale_id,
    direction,
    min_score,
    max_score,
    site_share,
    cast(row_number() over (order by site_share, direction, scale_id) as integer) as band_index
from bands
group by scale_id, direction, min_score, max_score, site_share
