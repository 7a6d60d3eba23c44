{{ config(enabled=fairrank.has_input('item_tags'), tags=['fairrank_rediscount']) }}
{% do fairrank.protect_published_relation() %}

with

tags as (select * from {{ ref('fairrank', 'int_fairrank__validated_tags') }}),

site as (
    select rating_floor from {{ ref('fairrank', 'int_fairrank__collection_priors') }}
    where collection_id is null
),

-- A tag spans collections, so Fresh discounts the site's rating.
items as (
    select
        ranks.*,
        {{ fairrank.compute_item_log_discount('ranks.collection_id', 'ranks.item_time', 'ranks.as_of') }}
        + {{ fairrank.compute_log_height('ranks.site_' ~ fairrank.get_setting('rank_by'), 'ranks.owner_factor', 'site.rating_floor') }}
            as log_discounted_height
    from (select * from {{ ref('fairrank', 'fairrank__item_ranks') }}) as ranks
    cross join site
),

tagged_items as (
    select
        tags.tag,
        items.*
    from tags
    inner join items on tags.item_id = items.item_id
)

select
    tag,
    item_id,
    collection_id,
    title,
    vote_count,
    average_score,
    site_rating,
    site_rank,
    {{ fairrank.compute_rank(order_by='site_rank', is_eligible='site_rank is not null', partition_by='tag') }} as tag_rank,
    {{ fairrank.compute_rank(order_by='site_trending_rank', is_eligible='site_trending_rank is not null', partition_by='tag') }}
        as tag_trending_rank,
    {{ fairrank.compute_rank(
        order_by=fairrank.build_rank_order('log_discounted_height', rating='site_rating'),
        is_eligible='discounted_rank is not null and site_rating is not null',
        partition_by='tag'
    ) }} as tag_discounted_rank
from tagged_items
