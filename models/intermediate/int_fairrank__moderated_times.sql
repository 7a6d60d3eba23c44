{{ config(enabled=fairrank.has_input('vote_exclusions')) }}

with

votes as (select * from {{ ref('fairrank', 'stg_fairrank__votes') }}),

items as (select * from {{ ref('fairrank', 'int_fairrank__voted_items') }}),

exclusions as (select * from {{ ref('fairrank', 'stg_fairrank__vote_exclusions') }})

-- Ranges may overlap, so a join to them would duplicate votes. A join to these rows doesn't.
select
    votes.item_key,
    votes.voted_at,
    nullif(min({{ fairrank.collate_binary("coalesce(exclusions.reason, '')") }}), '') as moderator_reason
from exclusions
inner join items on exclusions.item_id = items.item_id
inner join votes on items.item_key = votes.item_key
where
    (exclusions.starts_at is null or exclusions.starts_at <= votes.voted_at)
    and (exclusions.ends_at is null or exclusions.ends_at >= votes.voted_at)
group by votes.item_key, votes.voted_at
