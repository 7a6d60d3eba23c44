{{ config(materialized='ephemeral') }}

with

-- These need no weights, so they come from the histogram, which has far fewer rows than the votes.
voted_items as (
    select
        item_key,
        {{ fairrank.to_text('item_key') }} as item_id,
        sum(input_vote_count) as input_vote_count,
        sum(vote_count) as vote_count,
        {{ fairrank.sum_products('vote_count', fairrank.to_score_units('score')) }} as score_sum,
        sum(vote_count * {{ fairrank.to_squared_score_units('score') }}) as square_sum,
        min(score) as min_score,
        max(score) as max_score
    from {{ ref('fairrank', 'int_fairrank__counted_scores') }}
    group by item_key
),

explicit_as_of as (
    select as_of from {{ ref('fairrank', 'int_fairrank__build_parameters') }}
    where is_explicit_as_of
),

catalog_items as (
    select * from {{ ref('fairrank', 'stg_fairrank__items') }}
    where item_id is not null and not is_deleted
)

select
    voted_items.item_key,
    coalesce(catalog_items.item_id, voted_items.item_id) as item_id,
    coalesce(catalog_items.collection_id, 'default') as collection_id,
    catalog_items.title,
    catalog_items.owner_id,
    catalog_items.created_at,
    catalog_items.updated_at,
    coalesce(catalog_items.is_listed, true) as is_listed,
    cast(coalesce(voted_items.input_vote_count, 0) as bigint) as input_vote_count,
    voted_items.vote_count,
    voted_items.score_sum,
    voted_items.square_sum,
    voted_items.min_score,
    voted_items.max_score
from catalog_items
full join voted_items on catalog_items.item_id = voted_items.item_id
-- At an explicit as-of time, an item that was created later didn't exist, unless it has a counted vote.
where
    voted_items.item_id is not null or catalog_items.created_at is null
    or catalog_items.created_at <= coalesce((select explicit_as_of.as_of from explicit_as_of), catalog_items.created_at)
