{{ config(enabled=fairrank.is_similarity_enabled()) }}

with

votes as (
    select * from {{ ref('fairrank', fairrank.resolve_hold('int_fairrank__counted_votes')) }}
    where merged_vote_count > 0
),

-- Indexes sort like the ids, and join several times faster. Members' are even and items' odd, so both are nodes of one graph.
members as (
    select
        member_key,
        member_id,
        cast(2 * row_number() over (order by {{ fairrank.collate_binary('member_id') }}) as integer) as member_index
    from {{ ref('fairrank', 'int_fairrank__member_activity') }}
    where member_key is not null
),

items as (
    select
        item_id,
        is_listed,
        cast(2 * row_number() over (order by {{ fairrank.collate_binary('item_id') }}) + 1 as integer) as item_index
    from {{ ref('fairrank', 'int_fairrank__item_totals') }}
    where segment is null
)

select
    members.member_id,
    members.member_index,
    items.item_id,
    items.item_index,
    items.is_listed,
    coalesce({{ fairrank.round_to_bigint(fairrank.safe_divide(
        'votes.merged_score - validated_build.min_score', fairrank.compute_score_per_level('min_score', 'max_score')
    )) }}, 0) as score_level,
    votes.merged_vote_count as vote_count
from votes
inner join items on {{ fairrank.to_text('votes.item_key') }} = items.item_id
left join members on votes.member_key = members.member_key
cross join (select * from {{ ref('fairrank', 'int_fairrank__validated_build') }}) as validated_build
