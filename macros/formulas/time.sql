{# Fractional days from `start_time` to `end_time`. #}
{% macro compute_days_between(start_time, end_time) -%}
    ({{ fairrank.compute_microseconds_between(start_time, end_time) }} / 86400e6)
{%- endmacro %}


{# Whole days from `time` to `as_of`; 0 if `time` is null. #}
{% macro compute_whole_days_since(time, as_of) -%}
    coalesce(cast(floor({{ fairrank.compute_days_between(time, as_of) }}) as bigint), 0)
{%- endmacro %}


{# Whether `time` is within fairrank_active_days of `as_of`. #}
{% macro is_recent(time, as_of) -%}
    coalesce({{ fairrank.compute_days_between(time, as_of) }} <= {{ fairrank.to_double_literal(fairrank.get_setting('active_days')) }}, false)
{%- endmacro %}


{# Whole UTC days since 1970-01-01. #}
{% macro to_epoch_day(time) -%}
    cast(floor({{ fairrank.compute_days_between(fairrank.to_timestamp_literal('1970-01-01'), time) }}) as bigint)
{%- endmacro %}
