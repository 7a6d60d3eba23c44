{{ config(enabled=fairrank.has_input('item_tags')) }}
{% do fairrank.protect_published_relation() %}

-- A re-discount reads this copy, because the staged tags may be those of a rejected build.
-- depends_on: {{ ref('fairrank', 'int_fairrank__validated_build') }}

select
    tag,
    {{ fairrank.to_id_type('item_id', 'item_id') }} as item_id
from {{ ref('fairrank', 'stg_fairrank__item_tags') }}
where tag is not null
