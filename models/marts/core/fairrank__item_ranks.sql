{{ config(
    tags=['fairrank_rediscount'],
    indexes=fairrank.build_index_config(
        ['collection_id', 'rating_rank'], ['collection_id', 'discounted_rank'], ['collection_id', 'trending_rank'], ['site_rank'], ['owner_id']
    )
) }}
{% do fairrank.protect_published_relation() %}

-- The ranks are built only if the invariants hold.
-- depends_on: {{ ref('fairrank', 'int_fairrank__invariant_violations') }}

{% set rank_by = fairrank.get_setting('rank_by') %}

with

scores as (select * from {{ ref('fairrank', 'fairrank__item_scores') }}),

ratings as (select * from {{ ref('fairrank', 'fairrank__item_ratings') }}),

collections as (select * from {{ ref('fairrank', 'fairrank__collection_averages') }}),

discount_parameters as (
    select {{ fairrank.get_discount_as_of('as_of') }} as as_of from {{ ref('fairrank', 'int_fairrank__validated_build') }}
),

dated_items as (
    select
        scores.item_id,
        scores.collection_id,
        scores.title,
        scores.vote_count,
        scores.average_score,
        scores.owner_id,
        scores.owner_factor,
        scores.trending_score,
        scores.created_at,
        scores.updated_at,
        scores.is_listed,
        discount_parameters.as_of,
        {{ fairrank.compute_item_time('scores.created_at', 'scores.updated_at', 'discount_parameters.as_of') }} as known_time
    from scores
    cross join discount_parameters
),

oldest_items as (
    select
        collection_id,
        min(known_time) as oldest_time
    from dated_items
    group by collection_id
),

rated_items as (
    select
        dated_items.*,
        ratings.rating,
        ratings.rating_low,
        ratings.rating_high,
        ratings.site_rating,
        ratings.site_rating_low,
        collections.rating_floor,
        coalesce(dated_items.known_time, oldest_items.oldest_time) as item_time
    from dated_items
    inner join ratings on dated_items.item_id = ratings.item_id
    inner join oldest_items on dated_items.collection_id = oldest_items.collection_id
    inner join collections on dated_items.collection_id = collections.collection_id
),

aged_items as (
    select
        *,
        {{ fairrank.compute_item_log_discount('collection_id', 'item_time', 'as_of') }} as log_discount
    from rated_items
),

{% set discount_factor = fairrank.compute_item_factor('owner_factor', 'log_discount') %}
{% set is_trending = 'is_listed and coalesce(' ~ fairrank.round_half_up('trending_score', 9) ~ ' >= 0, false)' %}

-- Each rank sorts the rows anew, so they are kept narrow.
ranks as (
    select
        item_id,
        {{ fairrank.compute_rank(
            order_by=fairrank.build_rank_order(rank_by), is_eligible=fairrank.is_rankable('min_votes'), partition_by='collection_id'
        ) }} as rating_rank,
        {{ fairrank.compute_rank(
            order_by=fairrank.build_rank_order('site_' ~ rank_by, rating='site_rating'),
            is_eligible='is_listed and site_rating is not null and vote_count >= ' ~ fairrank.get_setting('min_votes')
        ) }} as site_rank,
        {{ fairrank.compute_rank(
            order_by=fairrank.build_rank_order('log_discount + ' ~ fairrank.compute_log_height(rank_by, 'owner_factor', 'rating_floor')),
            is_eligible=fairrank.is_rankable('discounted_min_votes'),
            partition_by='collection_id'
        ) }} as discounted_rank,
        {{ fairrank.compute_rank(
            order_by=fairrank.build_rank_order('trending_score'), is_eligible=is_trending, partition_by='collection_id'
        ) }} as trending_rank,
        {{ fairrank.compute_rank(order_by=fairrank.build_rank_order('trending_score', rating='site_rating'), is_eligible=is_trending) }}
            as site_trending_rank
    from aged_items
)

select
    items.item_id,
    items.collection_id,
    items.title,
    items.vote_count,
    items.average_score,
    items.rating,
    items.rating_low,
    items.rating_high,
    ranks.rating_rank,
    items.site_rating,
    items.site_rating_low,
    ranks.site_rank,
    items.created_at,
    items.updated_at,
    items.item_time,
    items.owner_factor,
    {{ discount_factor }} as discount_factor,
    {{ fairrank.compute_discounted_rating(rank_by, discount_factor, 'rating_floor') }} as discounted_rating,
    ranks.discounted_rank,
    items.as_of,
    items.owner_id,
    items.trending_score,
    ranks.trending_rank,
    ranks.site_trending_rank,
    items.is_listed
from aged_items as items
inner join ranks on items.item_id = ranks.item_id
