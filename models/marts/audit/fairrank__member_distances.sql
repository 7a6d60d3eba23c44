{{ config(enabled=fairrank.is_similarity_enabled()) }}
{% do fairrank.protect_published_relation() %}

{% set score_per_level = fairrank.compute_score_per_level('validated_build.min_score', 'validated_build.max_score') %}

with

validated_build as (select * from {{ ref('fairrank', 'int_fairrank__validated_build') }}),

votes as (select * from {{ ref('fairrank', 'int_fairrank__indexed_votes') }}),

items as (
    select
        item_id,
        sum(vote_count) as item_vote_count,
        {{ fairrank.sum_products('vote_count', 'score_level') }} as level_sum
    from votes
    group by item_id
),

site as (select {{ fairrank.round_to_bigint(fairrank.safe_divide('sum(level_sum)', 'sum(item_vote_count)')) }} as mean_level from items),

-- Each vote and the mean of the other votes on its item, both centered on the site's mean.
leave_one_out as (
    select
        votes.member_id,
        votes.score_level - site.mean_level as member_level,
        {{ fairrank.round_to_bigint(fairrank.safe_divide('items.level_sum - votes.score_level', 'items.item_vote_count - 1')) }}
        - site.mean_level as consensus_level
    from votes
    inner join items on votes.item_id = items.item_id
    cross join site
    where votes.member_id is not null and items.item_vote_count > 1
),

members as (
    select
        member_id,
        count(*) as shared_votes,
        {{ fairrank.compute_similarity('member_level', 'consensus_level') }} as similarity,
        {{ fairrank.compute_distance('member_level', 'consensus_level') }} as distance,
        {{ fairrank.safe_divide('sum(member_level - consensus_level)', 'count(*)') }} as mean_difference
    from leave_one_out
    group by member_id
)

select
    {{ fairrank.to_id_type('members.member_id', 'member_id') }} as member_id,
    members.similarity,
    members.distance * {{ score_per_level }} as distance,
    members.mean_difference * {{ score_per_level }} as lean,
    members.shared_votes
from members
cross join validated_build
