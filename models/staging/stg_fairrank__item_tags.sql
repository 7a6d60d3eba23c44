{{ config(enabled=fairrank.has_input('item_tags')) }}

-- depends_on: {{ ref('fairrank', 'int_fairrank__build_parameters') }}

{% set tags = fairrank.open_input('item_tags') %}
{% set separator = fairrank.get_setting('tag_separator') %}
{% set is_array_column = modules.re.search('(?i)^array|]$', tags.columns.get('tag', {}).get('type', '')) is not none %}

with

typed_tags as (
    select
        {{ fairrank.read_id(tags, 'item_id') }} as item_id,
        {{ fairrank.read_id(tags, 'tag') }} as raw_tag
    from {{ tags.relation }} as input_rows
),

split_tags as (
    select
        typed_tags.item_id,
        case
            when {{ is_array_column }} or substr(typed_tags.raw_tag, 1, 2) in ('["', {{ fairrank.to_text_literal("['") }})
                then typed_tags.raw_tag
        end as invalid_value,
        nullif(trim({{ fairrank.to_text('value') if separator else 'typed_tags.raw_tag' }}), '') as split_tag
    from typed_tags
    {{ fairrank.unnest_split('typed_tags.raw_tag', separator) if separator }}
)

select
    item_id,
    case when invalid_value is null then split_tag end as tag,
    case when invalid_value is not null then 'tag' end as invalid_role,
    invalid_value,
    count(*) as row_count
from split_tags
group by item_id, split_tag, invalid_value
