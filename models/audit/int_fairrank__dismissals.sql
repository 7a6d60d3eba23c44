{{ config(enabled=fairrank.is_audit_enabled() or fairrank.has_input('dismissed_alerts')) }}

with

dismissals as (select * from {{ ref('fairrank', 'stg_fairrank__dismissed_alerts') }}),

items as (select * from {{ ref('fairrank', 'int_fairrank__voted_items') }})

select
    items.item_key,
    items.item_id,
    max(case when coalesce(dismissals.kind, 'newcomers') = 'newcomers' then dismissals.dismissed_at end) as newcomers_until,
    max(case when coalesce(dismissals.kind, 'burst') = 'burst' then dismissals.dismissed_at end) as burst_until,
    max(case when coalesce(dismissals.kind, 'cohort') = 'cohort' then dismissals.dismissed_at end) as cohort_until,
    max(case when coalesce(dismissals.kind, 'lookalike') = 'lookalike' then dismissals.dismissed_at end) as lookalike_until
from dismissals
inner join items on dismissals.item_id = items.item_id
group by items.item_key, items.item_id
