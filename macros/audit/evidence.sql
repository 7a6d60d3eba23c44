{# The difference of two groups' mean scores, in standard errors. #}
{% macro compute_z_score(difference, standard_deviation, vote_count, other_vote_count) -%}
    ({{ difference }}) / nullif(
        {{ standard_deviation }} * sqrt({{ fairrank.safe_divide(1, vote_count) }} + {{ fairrank.safe_divide(1, other_vote_count) }}), 0
    )
{%- endmacro %}


{# The binomial log-likelihood of `hit_count` in `vote_count` at `rate`, by default the observed one. #}
{% macro compute_log_likelihood(hit_count, vote_count, rate=none) -%}
    {%- set rate = rate or fairrank.safe_divide(hit_count, vote_count) -%}
    (({{ hit_count }}) * ln(greatest({{ rate }}, 1e-30)) + ({{ vote_count }} - ({{ hit_count }})) * ln(greatest(1 - {{ rate }}, 1e-30)))
{%- endmacro %}


{# The log-likelihood ratio of the observed rate against `expected_rate`; 0 unless the observed one is higher. #}
{% macro compute_excess_rate_evidence(hit_count, vote_count, expected_rate) -%}
    case
        when {{ hit_count }} > {{ vote_count }} * {{ expected_rate }}
            then {{ fairrank.compute_log_likelihood(hit_count, vote_count) }}
            - {{ fairrank.compute_log_likelihood(hit_count, vote_count, expected_rate) }}
        else 0
    end
{%- endmacro %}


{# The log-likelihood ratio of a rate for each group against one pooled rate: half the G-test statistic. #}
{% macro compute_rate_difference_evidence(hit_count, vote_count, other_hit_count, other_vote_count) -%}
    (
        {{ fairrank.compute_log_likelihood(hit_count, vote_count) }}
        + {{ fairrank.compute_log_likelihood(other_hit_count, other_vote_count) }}
        - {{ fairrank.compute_log_likelihood(hit_count ~ ' + ' ~ other_hit_count, vote_count ~ ' + ' ~ other_vote_count) }}
    )
{%- endmacro %}
