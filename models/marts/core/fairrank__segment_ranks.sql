{{ config(indexes=fairrank.build_index_config(['segment', 'collection_id', 'segment_rank'])) }}
{% do fairrank.protect_published_relation() %}

with

validated_build as (select * from {{ ref('fairrank', 'int_fairrank__validated_build') }}),

items as (
    select * from {{ ref('fairrank', 'int_fairrank__item_totals') }}
    where segment is not null
),

priors as (
    select * from {{ ref('fairrank', 'int_fairrank__group_priors') }}
    where is_chosen_method
),

rated_items as (
    select
        items.segment,
        items.collection_id,
        {{ fairrank.to_id_type('items.item_id', 'item_id') }} as item_id,
        items.title,
        items.is_listed,
        items.vote_count,
        {{ fairrank.compute_mean_score('items.score_sum', 'items.vote_count') }} as average_score,
        {{ fairrank.compute_rating_from_sums('items.method_score_sum', 'items.method_weight', 'items.evidence_weight') }} as rating
    from items
    inner join priors on items.segment = priors.segment and items.collection_id = priors.collection_id
    cross join validated_build
)

select
    segment,
    collection_id,
    item_id,
    title,
    vote_count,
    average_score,
    rating,
    {{ fairrank.compute_rank(
        order_by=fairrank.build_rank_order('rating'), is_eligible=fairrank.is_rankable('min_votes'), partition_by='segment, collection_id'
    ) }} as segment_rank
from rated_items
