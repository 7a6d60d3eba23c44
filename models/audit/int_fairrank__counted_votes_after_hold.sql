{{ config(enabled=fairrank.get_setting('hold_suspect_votes'), materialized='view') }}

with

votes as (select * from {{ ref('fairrank', 'int_fairrank__counted_votes') }}),

reviewed_items as (select distinct item_key from {{ ref('fairrank', 'int_fairrank__flagged_intervals') }})

-- An anonymous vote has no key to hold it by, so all votes on a reviewed item come from the review.
select votes.*
from votes
left join reviewed_items on votes.item_key = reviewed_items.item_key
where reviewed_items.item_key is null

union all

select
    {{ fairrank.list_vote_columns() }},
    merged_score,
    merged_weight,
    merged_voted_at,
    merged_vote_count
from {{ ref('fairrank', 'int_fairrank__reviewed_votes') }}
where not is_suspect
