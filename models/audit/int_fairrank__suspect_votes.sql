{{ config(enabled=fairrank.is_audit_enabled() and fairrank.is_group_enabled('audit'), materialized='view') }}

with

votes as (select * from {{ ref('fairrank', 'int_fairrank__reviewed_votes') }}),

intervals as (select * from {{ ref('fairrank', 'int_fairrank__flagged_intervals') }})

select
    {{ fairrank.to_text('votes.item_key') }} as item_id,
    intervals.kind,
    intervals.direction,
    intervals.strength,
    {{ fairrank.to_text('votes.member_key') }} as member_id,
    votes.score,
    votes.voted_at
from votes
inner join intervals on votes.item_key = intervals.item_key
where votes.is_suspect and {{ fairrank.is_hit_in_interval() }}
