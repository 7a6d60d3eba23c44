{{ config(enabled=fairrank.is_similarity_enabled()) }}

with

edges as (
    {% for subject, shared in [('member', 'item'), ('item', 'member')] -%}
        select
            {{ subject }}_index as subject_index,
            {{ shared }}_index as shared_index,
            score_level
        from {{ ref('fairrank', 'int_fairrank__indexed_votes') }}
        where member_index is not null
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

nodes as (
    select
        subject_index as node_index,
        cast(count(*) as integer) as vote_count,
        {{ fairrank.safe_divide('sum(score_level)', 'count(*)') }} as mean_level
    from edges
    group by subject_index
),

site as (
    select {{ fairrank.safe_divide('sum(score_level)', 'count(*)') }} as mean_level
    from {{ ref('fairrank', 'int_fairrank__indexed_votes') }}
    where member_index is not null
)

-- Agreement that a good item is good is weak evidence, so a vote is centered on the mean of what is shared.
select
    edges.subject_index,
    edges.shared_index,
    edges.score_level - {{ fairrank.round_to_bigint(
        fairrank.compute_bayesian_rating('shared_nodes.mean_level', 'shared_nodes.vote_count', 'site.mean_level', 5)
    ) }} as score_level,
    subjects.vote_count as subject_vote_count
from edges
inner join nodes as shared_nodes on edges.shared_index = shared_nodes.node_index
inner join nodes as subjects on edges.subject_index = subjects.node_index
cross join site
where subjects.vote_count >= 2
