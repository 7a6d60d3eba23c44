{# Functions whose SQL differs between engines. #}

{# Whether all of `text` matches. A pattern has no backslash, so that it means the same on every engine. #}
{% macro matches_regex(text, pattern) %}{{ return(adapter.dispatch('matches_regex', 'fairrank')(text, pattern)) }}{% endmacro %}
{% macro default__matches_regex(text, pattern) %}regexp_like({{ text }}, '^({{ pattern }})$'){% endmacro %}


{# floor() that takes and returns a double of any magnitude. #}
{% macro floor_double(value) %}{{ return(adapter.dispatch('floor_double', 'fairrank')(value)) }}{% endmacro %}
{% macro default__floor_double(value) %}floor({{ value }}){% endmacro %}


{% macro to_epoch_microseconds(time) %}{{ return(adapter.dispatch('to_epoch_microseconds', 'fairrank')(time)) }}{% endmacro %}
{% macro default__to_epoch_microseconds(time) %}{{ dbt.datediff(fairrank.to_timestamp_literal('1970-01-01'), time, 'microsecond') | trim }}{% endmacro %}


{# As a double. #}
{% macro compute_microseconds_between(start_time, end_time) %}
    {{ return(adapter.dispatch('compute_microseconds_between', 'fairrank')(start_time, end_time)) }}
{% endmacro %}
{% macro default__compute_microseconds_between(start_time, end_time) -%}
    {{ fairrank.to_double(fairrank.to_epoch_microseconds(end_time) ~ ' - ' ~ fairrank.to_epoch_microseconds(start_time)) }}
{%- endmacro %}


{% macro from_epoch_microseconds(microseconds) %}{{ return(adapter.dispatch('from_epoch_microseconds', 'fairrank')(microseconds)) }}{% endmacro %}
{% macro default__from_epoch_microseconds(microseconds) -%}
    ({{ dbt.dateadd('microsecond', '(' ~ microseconds ~ ')', fairrank.to_timestamp_literal('1970-01-01')) | trim }})
{%- endmacro %}


{# Converts a timestamp with a time zone to one without, in UTC. #}
{% macro to_utc(zoned_time) %}{{ return(adapter.dispatch('to_utc', 'fairrank')(zoned_time)) }}{% endmacro %}
{% macro default__to_utc(zoned_time) %}{{ fairrank.to_timestamp('cast(' ~ zoned_time ~ " as timestamp with time zone) at time zone 'UTC'") }}{% endmacro %}


{# In a `from` clause, after a table: one row for each substring between separators, in the column `value`.
   Cast it to text, since on Snowflake it is a variant. #}
{% macro unnest_split(text, separator) %}{{ return(adapter.dispatch('unnest_split', 'fairrank')(text, separator)) }}{% endmacro %}
{% macro default__unnest_split(text, separator) -%}
    cross join unnest(string_to_array({{ text }}, {{ fairrank.to_text_literal(separator) }})) as parts (value)
{%- endmacro %}


{# A hash of `columns`. Collisions are possible. #}
{% macro hash_columns(columns) %}{{ return(adapter.dispatch('hash_columns', 'fairrank')(columns)) }}{% endmacro %}
{% macro default__hash_columns(columns) -%}
    md5({% for column in columns %}coalesce({{ fairrank.to_text(column) }}, ''){{ " || '|' || " if not loop.last }}{% endfor %})
{%- endmacro %}


{# A query for the hashes that occur more than once in `column` of `relation`. It may return one several times. #}
{% macro select_duplicate_hashes(column, relation) %}{{ return(adapter.dispatch('select_duplicate_hashes', 'fairrank')(column, relation)) }}{% endmacro %}
{% macro default__select_duplicate_hashes(column, relation) -%}
    select {{ column }} from {{ relation }} group by {{ column }} having count(*) > 1
{%- endmacro %}
