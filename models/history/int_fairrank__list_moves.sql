{{ config(enabled=fairrank.is_group_enabled('history'), materialized='ephemeral') }}

{# Sorts after every rank. #}
{% set no_rank = 10 ** 15 %}
{% set top_n = fairrank.get_setting('history_top_n') %}

with

items as (select * from {{ ref('fairrank', 'int_fairrank__tracked_items') }}),

lists as (select * from {{ ref('fairrank', 'int_fairrank__lists') }}),

-- The site's list has an empty scope_id.
entries as (
    select
        items.*,
        lists.list_name,
        {{ fairrank.select_by_list('items.collection_id', "''") }} as scope_id,
        {{ fairrank.select_by_list('items.previous_collection_id', "''") }} as previous_scope_id,
        {{ fairrank.select_by_list('items.rating_rank', 'items.site_rank', 'items.discounted_rank') }} as list_rank,
        {{ fairrank.select_by_list('items.previous_rating_rank', 'items.previous_site_rank', 'items.previous_discounted_rank') }}
            as stored_rank
    from items
    cross join lists
),

-- A rank in another collection is not comparable.
moves as (
    select
        *,
        case when scope_id = previous_scope_id then stored_rank end as previous_rank,
        case when scope_id = previous_scope_id then cast(sign(stored_rank - list_rank) as integer) end as direction
    from entries
),

-- Of an item without a stored row, it is only known that it was not in the history's top.
crossings as (
    select
        *,
        max(coalesce(previous_rank, case when is_new or previous_collection_id is not null then {{ no_rank }} else {{ top_n + 1 }} end))
            over (partition by list_name, scope_id order by coalesce(list_rank, {{ no_rank }})) as worst_previous_rank_above,
        max(coalesce(case when scope_id = previous_scope_id then list_rank end, {{ no_rank }}))
            over (partition by list_name, previous_scope_id order by coalesce(stored_rank, {{ no_rank }})) as worst_rank_previously_above
    from moves
)

-- The rival of a fall came from furthest below to pass the item. That of a climb was above it, and is now lowest.
select
    *,
    first_value(item_id) over (
        partition by list_name, scope_id, worst_previous_rank_above
        order by coalesce(list_rank, {{ no_rank }}) rows unbounded preceding
    ) as passing_item_id,
    first_value(item_id) over (
        partition by list_name, previous_scope_id, worst_rank_previously_above
        order by coalesce(stored_rank, {{ no_rank }}) rows unbounded preceding
    ) as passed_item_id
from crossings
