{{ config(enabled=fairrank.get_setting('calibrate_members')) }}

select
    items.item_key,
    scales.scale_factor,
    scales.scale_offset
from (select * from {{ ref('fairrank', 'int_fairrank__voted_items') }}) as items
inner join (select * from {{ ref('fairrank', 'int_fairrank__score_scales') }}) as scales on items.collection_id = scales.collection_id
