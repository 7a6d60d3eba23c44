{{ config(enabled=fairrank.is_similarity_enabled()) }}

with

pairs as (select * from {{ ref('fairrank', 'int_fairrank__candidate_pairs') }}),

votes as (select * from {{ ref('fairrank', 'int_fairrank__centered_votes') }}),

validated_build as (select * from {{ ref('fairrank', 'int_fairrank__validated_build') }}),

nodes as (
    {% for node_type in ['member', 'item'] -%}
        select distinct
            '{{ node_type }}' as node_type,
            {{ node_type }}_index as node_index,
            {{ node_type }}_id as node_id,
            {{ 'is_listed' if node_type == 'item' else 'true as is_listed' }}
        from {{ ref('fairrank', 'int_fairrank__indexed_votes') }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

compared_pairs as (
    select
        pairs.smaller_index,
        pairs.larger_index,
        count(*) as shared_votes,
        {{ fairrank.compute_similarity('left_votes.score_level', 'right_votes.score_level') }} as similarity,
        {{ fairrank.compute_distance('left_votes.score_level', 'right_votes.score_level') }} as distance
    from pairs
    inner join votes as left_votes on pairs.smaller_index = left_votes.subject_index
    inner join votes as right_votes
        on
            {{ fairrank.build_composite_key('pairs.larger_index', 'left_votes.shared_index') }}
            = {{ fairrank.build_composite_key('right_votes.subject_index', 'right_votes.shared_index') }}
    group by pairs.smaller_index, pairs.larger_index
    having count(*) >= 2
),

directed_pairs as (
    {% for subject, neighbor in [('smaller', 'larger'), ('larger', 'smaller')] -%}
        select
            {{ subject }}_index as subject_index,
            {{ neighbor }}_index as neighbor_index,
            shared_votes,
            similarity,
            distance
        from compared_pairs
        where similarity > 0
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

ranked_pairs as (
    select
        directed_pairs.*,
        neighbors.node_id as neighbor_id,
        row_number() over (
            partition by directed_pairs.subject_index
            order by directed_pairs.similarity desc, directed_pairs.shared_votes desc, directed_pairs.neighbor_index asc
        ) as similarity_rank
    from directed_pairs
    inner join nodes as neighbors on directed_pairs.neighbor_index = neighbors.node_index
    where neighbors.is_listed
)

select
    subjects.node_type,
    subjects.node_id as subject_id,
    ranked_pairs.neighbor_id,
    cast(ranked_pairs.similarity_rank as bigint) as similarity_rank,
    ranked_pairs.similarity,
    ranked_pairs.distance * {{ fairrank.compute_score_per_level('min_score', 'max_score') }} as distance,
    ranked_pairs.shared_votes
from ranked_pairs
inner join nodes as subjects on ranked_pairs.subject_index = subjects.node_index
cross join validated_build
where ranked_pairs.similarity_rank <= {{ fairrank.get_setting('similar_top_n') }}
