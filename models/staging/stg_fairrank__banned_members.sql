{{ config(enabled=fairrank.has_input('banned_members')) }}

-- depends_on: {{ ref('fairrank', 'int_fairrank__build_parameters') }}

{% set bans = fairrank.open_input('banned_members') %}

with

typed_bans as (select {{ fairrank.read_id(bans, 'member_id') }} as member_id from {{ bans.relation }} as input_rows)

select
    member_id,
    {{ fairrank.build_invalid_value_columns(bans, {}) }},
    count(*) as row_count
from typed_bans
group by member_id
