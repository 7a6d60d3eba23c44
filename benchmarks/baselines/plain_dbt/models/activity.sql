with member_totals as (
    select member_id, count(*) as vote_count, max(voted_at) as voted_at
    from {{ ref('latest_votes') }}
    group by all
)

select
    member_id,
    vote_count / avg(case when greatest(voted_at, last_login_at) >= date '2026-12-25' then ifnull(vote_count, 0) end) over () as ratio
from {{ ref('members') }}
left join member_totals using (member_id)
