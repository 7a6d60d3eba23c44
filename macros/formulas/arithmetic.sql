{# Float sums depend on row order, and so would the ranks. Every sum is therefore over fixed-point integers. #}

{# `score` in units of 1e-9, as a bigint. #}
{% macro to_score_units(score) -%}
    {{ fairrank.round_to_bigint('(' ~ score ~ ') * 1e9') }}
{%- endmacro %}


{# The square of `score` in units of 1e-9, as a wide integer. #}
{% macro to_squared_score_units(score) -%}
    {{ fairrank.round_to_wide_integer(score ~ ' * ' ~ score ~ ' * 1e9') }}
{%- endmacro %}


{# `value` in units of 1e-12, as a wide integer. #}
{% macro to_fixed_point(value) -%}
    {{ fairrank.round_to_wide_integer('(' ~ value ~ ') * 1e12') }}
{%- endmacro %}


{# Aggregate: the sum of the doubles in `value`, each rounded to 12 decimals. #}
{% macro sum_fixed_point(value) -%}
    ({{ fairrank.to_double('sum(' ~ fairrank.to_fixed_point(value) ~ ')') }} / 1e12)
{%- endmacro %}


{# Aggregate: the sum of an integer expression, as a wide integer. #}
{% macro sum_integers(value) -%}
    {{ fairrank.to_wide_integer('sum(' ~ (value if fairrank.get_dialect().widens_sums else fairrank.to_wide_integer(value)) ~ ')') }}
{%- endmacro %}


{# Aggregate: the sum of the product of two integer expressions, as a wide integer. #}
{% macro sum_products(left, right) -%}
    sum({{ fairrank.to_wide_integer(left) }} * {{ right }})
{%- endmacro %}


{% macro round_to_bigint(value) -%}
    cast(floor({{ value }} + 0.5) as bigint)
{%- endmacro %}


{# Most values fit a bigint, and casting through one is several times faster. #}
{% macro round_to_wide_integer(value) -%}
    case
        when abs({{ value }}) < 1e15 then {{ fairrank.to_wide_integer(fairrank.round_to_bigint(value)) }}
        when {{ value }} is not null then {{ fairrank.to_wide_integer(fairrank.floor_double(value ~ ' + 0.5')) }}
    end
{%- endmacro %}


{# Rounds a double the same way on every engine. #}
{% macro round_half_up(value, decimals) -%}
    ({{ fairrank.floor_double('(' ~ value ~ ') * 1e' ~ decimals ~ ' + 0.5') }} / 1e{{ decimals }})
{%- endmacro %}


{# Division as doubles. Null, never NaN or an error, if `divisor` is 0. #}
{% macro safe_divide(dividend, divisor) -%}
    ({{ fairrank.to_double(dividend) }} / nullif({{ fairrank.to_double(divisor) }}, 0))
{%- endmacro %}


{# The weighted mean score. `score_sum` is a sum of weight times score units. #}
{% macro compute_mean_score(score_sum, weight_sum) -%}
    ({{ fairrank.safe_divide(score_sum, weight_sum) }} / 1e9)
{%- endmacro %}


{# Whether `cumulative_count` has reached the nearest-rank percentile `numerator` / `denominator` of `total_count`. #}
{% macro reaches_percentile(cumulative_count, total_count, numerator, denominator=100) -%}
    ({{ cumulative_count }}) * {{ denominator }} >= ({{ total_count }}) * {{ numerator }}
{%- endmacro %}


{# `value`, limited to the range from `low` to `high`. A null bound is no limit. #}
{% macro clamp(value, low, high) -%}
    case when {{ value }} < {{ low }} then {{ low }} when {{ value }} > {{ high }} then {{ high }} else {{ value }} end
{%- endmacro %}


{# Aggregate: the mean of the integer `units` over `vote_count` votes a row and `prior_votes` more of 0, as a bigint. #}
{% macro compute_shrunk_mean(units, prior_votes) -%}
    {{ fairrank.round_to_bigint(fairrank.safe_divide(fairrank.sum_products(units, 'vote_count'), 'sum(vote_count) + ' ~ prior_votes)) }}
{%- endmacro %}
