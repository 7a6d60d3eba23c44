with

members as (select * from {{ ref('fairrank', 'int_fairrank__member_activity') }}),

-- Every usable row was counted in int_fairrank__member_activity. Correcting for the flagged ones avoids a scan.
corrections as (
    select
        member_key,
        sum(case when exclusion_reason is null then merged_vote_count else 0 end) - count(*) as vote_count,
        sum(case when exclusion_reason is null and merged_voted_at is not null then merged_vote_count else 0 end)
        - count(voted_at) as timed_vote_count
    from {{ ref('fairrank', fairrank.resolve_hold('int_fairrank__classified_votes')) }}
    where is_usable and member_key is not null
    group by member_key
),

corrected_members as (
    select
        members.*,
        cast(members.usable_row_count + coalesce(corrections.vote_count, 0) as bigint) as vote_count,
        cast(members.timed_row_count + coalesce(corrections.timed_vote_count, 0) as bigint) as timed_vote_count
    from members
    left join corrections on members.member_key = corrections.member_key
),

anonymous_votes as (
    select
        votes.*,
        {{ fairrank.is_recent('voted_at', 'as_of') }} as is_active,
        {{ fairrank.compute_whole_days_since('voted_at', 'as_of') }} as tenure_days
    from (select * from {{ ref('fairrank', fairrank.resolve_hold('int_fairrank__counted_votes')) }}) as votes
    cross join (select * from {{ ref('fairrank', 'int_fairrank__vote_summary') }}) as vote_summary
    where votes.member_key is null
)

select
    member_key,
    member_id,
    false as is_anonymous,
    1 as member_count,
    is_active,
    has_signup_time,
    tenure_days,
    vote_count,
    case when has_signup_time then vote_count else timed_vote_count end as known_tenure_vote_count
from corrected_members
where is_listed or vote_count > 0

union all

-- Each anonymous vote is a member with one vote, who joined when it was cast.
select
    member_key,
    {{ fairrank.to_text('null') }} as member_id,
    true as is_anonymous,
    cast(sum(vote_count) as bigint) as member_count,
    is_active,
    false as has_signup_time,
    tenure_days,
    1 as vote_count,
    cast(sum(case when voted_at is not null then vote_count else 0 end) as bigint) as known_tenure_vote_count
from anonymous_votes
group by member_key, is_active, tenure_days
