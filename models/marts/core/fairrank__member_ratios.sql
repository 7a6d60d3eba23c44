{% do fairrank.protect_published_relation() %}

{% set is_calibrated = fairrank.get_setting('calibrate_members') %}

with

members as (
    select * from {{ ref('fairrank', 'int_fairrank__member_vote_counts') }}
    where member_id is not null
),

validated_build as (select * from {{ ref('fairrank', 'int_fairrank__validated_build') }})

select
    {{ fairrank.to_id_type('members.member_id', 'member_id') }} as member_id,
    members.vote_count,
    members.is_active,
    {{ fairrank.safe_divide('members.vote_count', 'validated_build.mean_vote_count') }} as vote_ratio,
    members.tenure_days,
    {{ fairrank.is_newcomer('tenure_days', fairrank.get_probation_days('has_signup_time')) }} as is_newcomer,
    {{ fairrank.safe_divide(fairrank.compute_guarded_units('vote_count', 'tenure_days', 'has_signup_time'), 'full_vote_units') }}
        as guarded_weight,
    {{ fairrank.to_double('coalesce(biases.bias_units, 0)' if is_calibrated else 'null') }} / 1e9 as member_bias
from members
cross join validated_build
{% if is_calibrated -%}
    left join (select * from {{ ref('fairrank', 'int_fairrank__member_biases') }}) as biases on members.member_key = biases.member_key
{%- endif %}
