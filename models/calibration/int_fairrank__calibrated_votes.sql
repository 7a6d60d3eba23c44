{{ config(enabled=fairrank.get_setting('calibrate_members'), materialized='view') }}

select
    votes.*,
    coalesce({{ fairrank.round_to_bigint('biases.bias_units / scales.scale_factor') }}, 0) as bias_units
from (select * from {{ ref('fairrank', fairrank.resolve_hold('int_fairrank__counted_votes')) }}) as votes
left join (select * from {{ ref('fairrank', 'int_fairrank__member_biases') }}) as biases on votes.member_key = biases.member_key
left join (select * from {{ ref('fairrank', 'int_fairrank__item_scales') }}) as scales on votes.item_key = scales.item_key
