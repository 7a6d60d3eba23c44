{{ config(enabled=fairrank.is_group_enabled('audit'), materialized='ephemeral') }}

select
    {{ fairrank.to_text('votes.item_key') }} as item_id,
    members.member_id,
    votes.merged_score as score,
    votes.merged_voted_at as voted_at,
    votes.merged_vote_count as vote_count
from (select * from {{ ref('fairrank', fairrank.resolve_hold('int_fairrank__counted_votes')) }}) as votes
cross join (select * from {{ ref('fairrank', 'int_fairrank__weight_parameters') }}) as weight_parameters
left join (select * from {{ ref('fairrank', 'int_fairrank__member_vote_counts') }}) as members on votes.member_key = members.member_key
{% if fairrank.has_input('dismissed_alerts') -%}
    left join (select * from {{ ref('fairrank', 'int_fairrank__dismissals') }}) as dismissals on votes.item_key = dismissals.item_key
{% endif -%}
where
    votes.merged_vote_count > 0
    and {{ fairrank.is_newcomer(
        'coalesce(members.tenure_days, ' ~ fairrank.compute_whole_days_since('votes.voted_at', 'weight_parameters.as_of') ~ ')',
        fairrank.get_probation_days('members.has_signup_time')
    ) }}
    {% if fairrank.has_input('dismissed_alerts') -%}
        and not {{ fairrank.is_dismissed('votes.merged_voted_at', 'dismissals.newcomers_until') }}
    {%- endif %}
