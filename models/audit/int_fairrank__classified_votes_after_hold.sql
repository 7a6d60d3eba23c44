{{ config(enabled=fairrank.get_setting('hold_suspect_votes'), materialized='view') }}

with

votes as (select * from {{ ref('fairrank', 'int_fairrank__classified_votes') }}),

reviewed_items as (select distinct item_key as reviewed_item_key from {{ ref('fairrank', 'int_fairrank__flagged_intervals') }})

select
    {{ fairrank.list_vote_columns() }},
    votes.merged_score,
    votes.merged_voted_at,
    votes.merged_vote_count,
    votes.exclusion_reason,
    votes.exclusion_detail
from votes
left join reviewed_items on votes.item_key = reviewed_items.reviewed_item_key
where votes.exclusion_reason is not null or reviewed_items.reviewed_item_key is null

union all

select
    {{ fairrank.list_vote_columns() }},
    merged_score,
    merged_voted_at,
    merged_vote_count,
    case when is_suspect then 'held' end as exclusion_reason,
    {{ fairrank.to_text('null') }} as exclusion_detail
from {{ ref('fairrank', 'int_fairrank__reviewed_votes') }}
