{{ config(enabled=fairrank.is_group_enabled('history'), materialized='ephemeral') }}

select 'rating' as list_name
union all
select 'site' as list_name
union all
select 'fresh' as list_name
