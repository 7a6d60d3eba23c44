{{ config(materialized='ephemeral') }}

{% set roles = fairrank.get_vote_roles() %}
{% set is_calibrated = fairrank.get_setting('calibrate_members') %}
{% set votes_model = 'int_fairrank__calibrated_votes' if is_calibrated else fairrank.resolve_hold('int_fairrank__counted_votes') %}
{% set counted_votes = ref('fairrank', votes_model) %}
{% set weight_parameters = ref('fairrank', 'int_fairrank__weight_parameters') %}
{% set anonymous_tenure_days = fairrank.compute_whole_days_since('votes.voted_at', 'weight_parameters.as_of') %}

with

-- The members' rows carry the parameters, because PostgreSQL doesn't parallelize a cross join of the votes, or a shared CTE.
member_weights as (
    select
        members.member_key,
        cast(members.vote_count as integer) as vote_count,
        {{ fairrank.compute_guarded_units('vote_count', 'tenure_days', 'has_signup_time') }} as guarded_units,
        {{ fairrank.is_newcomer('tenure_days', fairrank.get_probation_days('has_signup_time')) }} as is_newcomer,
        weight_parameters.as_of,
        weight_parameters.method_full_weight,
        weight_parameters.units_per_vote
    from (select * from {{ ref('fairrank', 'int_fairrank__member_vote_counts') }}) as members
    cross join (select * from {{ weight_parameters }}) as weight_parameters
    where members.member_key is not null
),

-- Two branches, because a left join to the members is slower.
member_votes as (
    select
        votes.*,
        member_weights.vote_count as member_vote_count,
        member_weights.guarded_units,
        member_weights.is_newcomer,
        member_weights.as_of,
        member_weights.method_full_weight,
        member_weights.units_per_vote
    from (select * from {{ counted_votes }}) as votes
    inner join member_weights on votes.member_key = member_weights.member_key

    union all

    select
        votes.*,
        1 as member_vote_count,
        {{ fairrank.compute_guarded_units(1, anonymous_tenure_days, false) }} as guarded_units,
        {{ fairrank.is_newcomer(anonymous_tenure_days, 'weight_parameters.guest_probation_days') }} as is_newcomer,
        weight_parameters.as_of,
        weight_parameters.method_full_weight,
        weight_parameters.units_per_vote
    from (select * from {{ counted_votes }}) as votes
    cross join (select * from {{ weight_parameters }}) as weight_parameters
    where votes.member_key is null and weight_parameters.anonymous_vote_count > 0
),

-- A vote counts once for its item overall, under a null segment, and once in its own segment.
scoped_votes as (
    select
        votes.item_key,
        votes.as_of,
        votes.method_full_weight,
        votes.units_per_vote,
        votes.member_vote_count,
        votes.guarded_units,
        votes.is_newcomer,
        {{ 'votes.bias_units' if is_calibrated else 0 }} as bias_units,
        {% if 'segment' in roles -%}
            case when scopes.is_segment then votes.segment end as segment,
            case when scopes.is_segment then votes.score else votes.merged_score end as score,
            case when scopes.is_segment then votes.weight else votes.merged_weight end as weight,
            case when scopes.is_segment then votes.voted_at else votes.merged_voted_at end as voted_at,
            case when scopes.is_segment then votes.vote_count else votes.merged_vote_count end as vote_count
        {%- else -%}
            votes.score,
            votes.weight,
            votes.voted_at,
            votes.vote_count
        {%- endif %}
    from member_votes as votes
    {% if 'segment' in roles -%}
        cross join (select false as is_segment union all select true as is_segment) as scopes
        where not scopes.is_segment or votes.segment is not null
    {%- endif %}
),

base_weights as (
    select
        *,
        {{ fairrank.to_score_units('score') }} as score_units,
        {{ 1 if fairrank.has_uniform_rows(roles) else fairrank.to_wide_integer('vote_count') }}
        * {{ fairrank.to_weight_units('weight') if 'weight' in roles else 1 }} as base_weight,
        {{ fairrank.compute_decay_units('voted_at', 'as_of') }} as decay_units
    from scoped_votes
)

-- The mean in a vote ratio cancels out of a weighted score, so the member's vote count is the ratio weight.
select
    *,
    base_weight * decay_units as plain_weight,
    base_weight * decay_units * member_vote_count as ratio_weight,
    base_weight * decay_units * guarded_units as guarded_weight
from base_weights
