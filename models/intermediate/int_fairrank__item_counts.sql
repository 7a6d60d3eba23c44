{{ config(materialized='ephemeral') }}

{% set collection_id = "coalesce(catalog_items.collection_id, 'default')" %}

with

item_counts as (
    select
        item_key,
        {{ fairrank.to_text('item_key') }} as item_id,
        cast(sum(row_count) as bigint) as row_count,
        cast(sum(vote_count) as bigint) as vote_count,
        cast(sum(case when valid_score = 0 then vote_count end) as bigint) as zero_vote_count,
        cast(sum(case when valid_score = 1 then vote_count end) as bigint) as like_count,
        cast(sum(case when valid_score is not null then vote_count end) as bigint) as scored_vote_count,
        min(valid_score) as min_score,
        max(valid_score) as max_score,
        count(case when has_words and valid_score is not null then 1 end) > 0 as has_words,
        max(last_voted_at) as last_voted_at
    from {{ ref('fairrank', 'int_fairrank__score_counts') }}
    group by item_key
),

-- A duplicate item_id fails validation later. Until then it must not duplicate any vote.
catalog_items as (
    select
        item_id,
        min(collection_id) as collection_id,
        min(owner_id) as owner_id,
        max(case when is_deleted then 1 else 0 end) = 1 as is_deleted
    from {{ ref('fairrank', 'stg_fairrank__items') }}
    group by item_id
)

select
    item_counts.*,
    {{ collection_id }} as collection_id,
    {{ fairrank.get_collection_setting('min_score', collection_id) }} as declared_min_score,
    {{ fairrank.get_collection_setting('max_score', collection_id) }} as declared_max_score,
    catalog_items.owner_id,
    coalesce(catalog_items.is_deleted, false) as is_deleted,
    catalog_items.item_id is null and {{ fairrank.has_input('items') }} as is_unknown
from item_counts
left join catalog_items on item_counts.item_id = catalog_items.item_id
