-- depends_on: {{ ref('fairrank', 'int_fairrank__build_parameters') }}
{% if not fairrank.has_input('items') %}
    -- depends_on: {{ ref('fairrank', 'stg_fairrank__votes') }}
{% endif %}

{% set items = fairrank.open_input('items') %}
{% set votes = items if fairrank.has_input('items') else fairrank.open_input('votes', is_first_read=false) %}
{% set parsed_values = {
    'created_at': fairrank.read_timestamp(items, 'created_at'),
    'updated_at': fairrank.read_timestamp(items, 'updated_at'),
    'is_deleted': fairrank.read_boolean(items, 'is_deleted'),
    'is_listed': fairrank.read_boolean(items, 'is_listed', default='true'),
} %}

with

typed_items as (
    select
        {{ fairrank.read_id(items, 'item_id') }} as item_id,
        {{ fairrank.read_id(items, 'collection_id') }} as collection_id,
        {{ fairrank.read_text(items, 'title') }} as title,
        {{ fairrank.to_text(fairrank.read_member_key(items, 'owner_id')) }} as owner_id,
        {{ parsed_values.created_at }} as created_at,
        {{ parsed_values.updated_at }} as updated_at,
        coalesce({{ parsed_values.is_deleted }}, false) as is_deleted,
        {{ fairrank.read_raw_value(items, 'is_deleted') }} as raw_is_deleted,
        {{ parsed_values.is_listed }} as is_listed,
        {{ fairrank.read_raw_value(items, 'is_listed') }} as raw_is_listed,
        {{ fairrank.build_invalid_value_columns(items, parsed_values) }}
    from {{ items.relation }} as input_rows
    {% if 'item_title' in votes.columns %}
        union all

        -- Without an items input, the titles come from the votes.
        select
            item_id,
            null as collection_id,
            min({{ fairrank.collate_binary('title') }}) as title,
            null as owner_id,
            null as created_at,
            null as updated_at,
            false as is_deleted,
            null as raw_is_deleted,
            true as is_listed,
            null as raw_is_listed,
            null as invalid_role,
            null as invalid_value
        from (
            select
                {{ fairrank.read_id(votes, 'item_id') }} as item_id,
                {{ fairrank.read_text(votes, 'item_title') }} as title
            from {{ votes.relation }} as input_rows
        ) as vote_titles
        where item_id is not null
        group by item_id
    {% endif %}
)

select
    item_id,
    collection_id,
    title,
    owner_id,
    created_at,
    updated_at,
    is_deleted,
    is_listed,
    invalid_role,
    invalid_value,
    count(*) as row_count,
    count(raw_is_deleted) as is_deleted_row_count,
    count(raw_is_listed) as is_listed_row_count
from typed_items
group by item_id, collection_id, title, owner_id, created_at, updated_at, is_deleted, is_listed, invalid_role, invalid_value
