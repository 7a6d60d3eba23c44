{{ config(enabled=fairrank.is_similarity_enabled()) }}

-- Comparing all subjects that share a node is quadratic in a popular item's votes. This sorted-neighborhood search is linear:
-- they are sorted by score, and each is paired with up to 40 on either side.

with

sorted_votes as (
    select
        subject_index,
        subject_vote_count,
        {{ fairrank.build_composite_key(
            'shared_index', 'row_number() over (partition by shared_index order by score_level, subject_vote_count, subject_index)'
        ) }} as sort_position
    from {{ ref('fairrank', 'int_fairrank__centered_votes') }}
),

digits as (
    {% for digit in range(-4, 5) -%}
        select {{ digit }} as digit {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- From -40 to 40. As one long union, they could be too complex for BigQuery.
offsets as (
    select high_digits.digit * 9 + low_digits.digit as position_offset
    from digits as high_digits
    cross join digits as low_digits
),

-- A subject with many votes gets a narrower window: at most 640 pairings, or two for each vote.
offset_limits as (
    select
        position_offset,
        case abs(position_offset) when 0 then 0 when 1 then 2147483647 else cast(floor(320.0 / abs(position_offset)) as integer) end
            as max_vote_count
    from offsets
),

pair_counts as (
    select
        subjects.subject_index,
        subjects.subject_vote_count,
        neighbors.subject_index as neighbor_index,
        neighbors.subject_vote_count as neighbor_vote_count,
        count(*) as pairing_count
    from sorted_votes as subjects
    inner join offset_limits on subjects.subject_vote_count <= offset_limits.max_vote_count
    inner join sorted_votes as neighbors on subjects.sort_position + offset_limits.position_offset = neighbors.sort_position
    group by subjects.subject_index, subjects.subject_vote_count, neighbors.subject_index, neighbors.subject_vote_count
),

-- Among neighbors that are paired equally often, the one with more votes is likely to share more.
ranked_pairs as (
    select
        *,
        subject_vote_count < neighbor_vote_count
        or (subject_vote_count = neighbor_vote_count and subject_index < neighbor_index) as is_subject_smaller,
        row_number() over (partition by subject_index order by pairing_count desc, neighbor_vote_count desc, neighbor_index asc)
            as candidate_rank
    from pair_counts
)

-- A pair is compared once, by iterating over the votes of the side that has fewer.
select distinct
    case when is_subject_smaller then subject_index else neighbor_index end as smaller_index,
    case when is_subject_smaller then neighbor_index else subject_index end as larger_index
from ranked_pairs
where candidate_rank <= {{ fairrank.get_setting('similar_top_n') + 50 }}
