{{ config(pre_hook='{{ fairrank.tune_aggregation() }}') }}

-- Scan 2 of the votes.

with

vote_summary as (select * from {{ ref('fairrank', 'int_fairrank__vote_summary') }}),

voters as (
    select
        member_key,
        {{ fairrank.to_text('member_key') }} as member_id,
        count(*) as usable_row_count,
        count(voted_at) as timed_row_count,
        min(voted_at) as first_voted_at,
        max(voted_at) as last_voted_at
    from {{ ref('fairrank', 'int_fairrank__validated_votes') }}
    where is_usable and member_key is not null
    group by member_key
),

listed_members as (
    select * from {{ ref('fairrank', 'stg_fairrank__members') }}
    where member_id is not null
),

members as (
    select
        voters.member_key,
        coalesce(voters.member_id, listed_members.member_id) as member_id,
        listed_members.member_id is not null as is_listed,
        listed_members.member_id is null and {{ fairrank.has_input('members') }} as is_unknown,
        coalesce(listed_members.is_banned, false) {{ 'or bans.member_id is not null' if fairrank.has_input('banned_members') }}
            as is_banned,
        listed_members.response_rate,
        coalesce(voters.usable_row_count, 0) as usable_row_count,
        coalesce(voters.timed_row_count, 0) as timed_row_count,
        -- Votes can be imported or backdated, so the sign-up time takes precedence.
        coalesce(listed_members.joined_at, voters.first_voted_at) as joined_at,
        listed_members.joined_at is not null as has_signup_time,
        coalesce(greatest(voters.last_voted_at, listed_members.last_login_at), voters.last_voted_at, listed_members.last_login_at)
            as last_seen_at
    from voters
    full join listed_members on voters.member_id = listed_members.member_id
    {% if fairrank.has_input('banned_members') -%}
        left join (select * from {{ ref('fairrank', 'stg_fairrank__banned_members') }}) as bans on voters.member_id = bans.member_id
    {%- endif %}
),

member_status as (
    select
        members.*,
        {{ fairrank.is_recent('members.last_seen_at', 'vote_summary.as_of') }} as is_active,
        greatest({{ fairrank.compute_whole_days_since('members.joined_at', 'vote_summary.as_of') }}, 0) as tenure_days
    from members
    cross join vote_summary
)

select
    *,
    is_unknown or is_banned or ({{ fairrank.get_setting('inactive_votes') == 'ignore' }} and not is_active) as is_flagged
from member_status
