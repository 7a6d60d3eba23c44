{{ config(enabled=fairrank.get_setting('calibrate_members')) }}

with

site_scores as (
    select
        votes.member_key,
        votes.item_key,
        votes.merged_vote_count as vote_count,
        {{ fairrank.to_score_units(fairrank.to_site_scale('votes.merged_score')) }} as score_units
    from (select * from {{ ref('fairrank', fairrank.resolve_hold('int_fairrank__counted_votes')) }}) as votes
    inner join (select * from {{ ref('fairrank', 'int_fairrank__item_scales') }}) as scales on votes.item_key = scales.item_key
    where votes.merged_vote_count > 0
),

site as (select {{ fairrank.compute_shrunk_mean('score_units', prior_votes=0) }} as mean_units from site_scores)

select
    member_key,
    item_key,
    vote_count,
    score_units - (select site.mean_units from site) as deviation_units
from site_scores
