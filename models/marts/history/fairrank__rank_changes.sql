{{ config(enabled=fairrank.is_group_enabled('history'), pre_hook='{{ fairrank.bind_previous_as_of() }}') }}
{% do fairrank.protect_published_relation() %}

{% set rank_by = fairrank.get_setting('rank_by') %}

with

items as (select * from {{ ref('fairrank', 'int_fairrank__tracked_items') }}),

item_causes as (
    select
        item_id,
        max(case when list_name = 'rating' then previous_rank end) as previous_rating_rank,
        max(case when list_name = 'rating' then cause end) as rating_rank_cause,
        max(case when list_name = 'rating' then rival_id end) as rating_rank_rival_id,
        max(case when list_name = 'site' then previous_rank end) as previous_site_rank,
        max(case when list_name = 'site' then cause end) as site_rank_cause,
        max(case when list_name = 'site' then rival_id end) as site_rank_rival_id,
        max(case when list_name = 'fresh' then previous_rank end) as previous_discounted_rank,
        max(case when list_name = 'fresh' then cause end) as discounted_rank_cause,
        max(case when list_name = 'fresh' then rival_id end) as discounted_rank_rival_id
    from {{ ref('fairrank', 'int_fairrank__move_causes') }}
    group by item_id
)

select
    items.item_id,
    items.collection_id,
    items.title,
    items.as_of,
    items.previous_as_of,
    items.rating_rank,
    item_causes.previous_rating_rank,
    items.site_rank,
    item_causes.previous_site_rank,
    items.discounted_rank,
    item_causes.previous_discounted_rank,
    item_causes.previous_rating_rank - items.rating_rank as rating_rank_change,
    item_causes.previous_site_rank - items.site_rank as site_rank_change,
    item_causes.previous_discounted_rank - items.discounted_rank as discounted_rank_change,
    item_causes.rating_rank_cause,
    {{ fairrank.to_id_type('item_causes.rating_rank_rival_id', 'item_id') }} as rating_rank_rival_id,
    items.{{ rank_by }} as rating_rank_value,
    items.previous_{{ rank_by }} as previous_rating_rank_value,
    item_causes.site_rank_cause,
    {{ fairrank.to_id_type('item_causes.site_rank_rival_id', 'item_id') }} as site_rank_rival_id,
    items.site_{{ rank_by }} as site_rank_value,
    items.previous_site_{{ rank_by }} as previous_site_rank_value,
    item_causes.discounted_rank_cause,
    {{ fairrank.to_id_type('item_causes.discounted_rank_rival_id', 'item_id') }} as discounted_rank_rival_id,
    items.discounted_rating as discounted_rank_value,
    items.previous_discounted_rating as previous_discounted_rank_value,
    items.previous_collection_id,
    items.vote_count,
    items.previous_vote_count,
    items.effective_votes,
    items.previous_effective_votes,
    items.method_score,
    items.previous_method_score,
    case when items.previous_as_of is not null then coalesce(items.added_vote_count, 0) end as added_vote_count,
    items.added_average_score,
    items.added_method_score
from items
inner join item_causes on items.item_id = item_causes.item_id
