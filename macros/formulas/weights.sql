{# The columns that these macros name without a parameter are those of int_fairrank__weight_parameters. #}

{% macro get_probation_days(has_signup_time) -%}
    case when {{ has_signup_time }} then probation_days else guest_probation_days end
{%- endmacro %}


{% macro is_newcomer(tenure_days, probation_days) -%}
    ({{ tenure_days }} < {{ probation_days }})
{%- endmacro %}


{# The guarded weight, min(n, N) / N * min(1, (tenure + 1) / (P + 1))^2, in units of 1 / (N * probation_steps^2). #}
{% macro compute_guarded_units(vote_count, tenure_days, has_signup_time) -%}
    {%- set probation_days = fairrank.get_probation_days(has_signup_time) -%}
    {%- set completed_steps -%}
        (least({{ tenure_days }}, {{ probation_days }}) + 1) * cast(probation_steps / ({{ probation_days }} + 1) as bigint)
    {%- endset -%}
    (least({{ vote_count }}, vote_cap) * {{ completed_steps }} * {{ completed_steps }})
{%- endmacro %}


{# A common multiple of `probation_days` + 1 and `guest_probation_days` + 1. #}
{% macro compute_probation_steps(probation_days, guest_probation_days) -%}
    (({{ probation_days }} + 1) * case when {{ guest_probation_days }} < {{ probation_days }} then {{ guest_probation_days }} + 1 else 1 end)
{%- endmacro %}


{# 2^(-whole days / fairrank_vote_half_life_days) in units of 2^-30, rounded up. Without that setting, 1. #}
{% macro compute_decay_units(voted_at, as_of) -%}
    {%- set half_life_days = fairrank.get_setting('vote_half_life_days') -%}
    {%- if half_life_days is none -%}
        1
    {%- else -%}
        cast(ceil(power(2, 30 - least(
            {{ fairrank.compute_whole_days_since(voted_at, as_of) }} / {{ fairrank.to_double_literal(half_life_days) }}, 30
        ))) as bigint)
    {%- endif -%}
{%- endmacro %}


{# A vote's `weight` column in units of 1e-6. #}
{% macro to_weight_units(weight) -%}
    {{ fairrank.round_to_bigint(weight ~ ' * 1e6') }}
{%- endmacro %}


{# The plain weight of a vote of age 0 and weight 1. #}
{% macro get_units_per_vote(has_weight_column) %}
    {{ return((2 ** 30 if fairrank.get_setting('vote_half_life_days') else 1) * (10 ** 6 if has_weight_column else 1)) }}
{% endmacro %}


{# Whether every row is one vote of the same plain weight. Constants then replace multiplications, and equal sums are computed once. #}
{% macro has_uniform_rows(vote_roles) %}
    {{ return('vote_count' not in vote_roles and 'segment' not in vote_roles and fairrank.get_units_per_vote('weight' in vote_roles) == 1) }}
{% endmacro %}


{# The weighting (plain, ratio or guarded) that gives the chosen method's R, and the `evidence` that gives its v, m and C. #}
{% macro get_method_weightings() %}
    {% set weighting = {'unweighted': 'plain', 'weighted': 'ratio', 'guarded': 'guarded'}[fairrank.get_setting('method')] %}
    {{ return({'method': weighting, 'evidence': 'guarded' if weighting == 'guarded' else 'plain'}) }}
{% endmacro %}


{# An integer `weight` as a number of full votes. `full_weight` is the member weight that counts as one. #}
{% macro to_vote_equivalents(weight, full_weight) -%}
    ({{ fairrank.safe_divide(weight, full_weight) }} / units_per_vote)
{%- endmacro %}
