{# The timestamp of `role` in UTC. The conventions of read_columns.sql apply. #}
{% macro read_timestamp(input, role) -%}
    {%- set timestamp = fairrank.read_unbounded_timestamp(input, role) -%}
    {%- set is_timestamp_column = input.columns.get(role, {}).get('family') in ('time', 'zoned_time') -%}
    {{ fairrank.nullify_before_year('1000', timestamp) if is_timestamp_column else timestamp }}
{%- endmacro %}


{# Null if `timestamp` is before `year` or is infinite. This catches two-digit years, which are stored as, for example, 0024. #}
{% macro nullify_before_year(year, timestamp) -%}
    case when {{ timestamp }} between {{ fairrank.to_timestamp_literal(year ~ '-01-01') }} and {{ fairrank.to_timestamp_literal('9999-12-31 23:59:59.999999') }} then {{ timestamp }} end
{%- endmacro %}


{# Null if `timestamp` is before 1971. Such a value is a sentinel for null, such as epoch 0 in some time zone. #}
{% macro nullify_sentinel_timestamp(timestamp) %}{{ return(fairrank.nullify_before_year('1971', timestamp)) }}{% endmacro %}


{# SQL predicate: `value` is the zero date that MySQL or .NET writes for null. #}
{% macro is_zero_date(value) -%}
    substr({{ fairrank.to_text(value) }}, 1, 5) in ('0000-', '0001-')
{%- endmacro %}


{# Like read_timestamp, but without the range check on a timestamp column. The caller must apply one. #}
{% macro read_unbounded_timestamp(input, role) -%}
    {%- set column = input.columns.get(role) -%}
    {%- set text = fairrank.read_text(input, role) -%}
    {%- if not column -%}
        {{ fairrank.to_timestamp_literal(none) }}
    {%- elif column.family in ('time', 'zoned_time') -%}
        {{ fairrank.to_utc(column.sql) if column.family == 'zoned_time' else fairrank.to_timestamp(column.sql) }}
    {%- elif input.options.get('date_format') -%}
        coalesce(
            {{ fairrank.nullify_before_year('1000', fairrank.parse_formatted_timestamp(text, input.options.date_format)) }},
            {{ fairrank.parse_iso_timestamp(text) }}
        )
    {%- elif column.family in ('integer', 'number', 'single') -%}
        {{ fairrank.parse_numeric_timestamp(fairrank.to_double(column.sql)) }}
    {%- else -%}
        case
            when substr({{ text }}, 5, 1) = '-' then {{ fairrank.parse_iso_timestamp(text) }}
            {#- Fast path: parse epoch seconds as an integer. #}
            when {{ fairrank.matches_regex(text, '1[0-9]{9}') }} then {{ fairrank.from_epoch_microseconds('cast(' ~ text ~ ' as bigint) * 1000000') }}
            when {{ fairrank.matches_regex(text, '-?[0-9]{1,19}([.][0-9]{0,20})?') }} then {{ fairrank.parse_numeric_timestamp(fairrank.to_double(text)) }}
            when {{ fairrank.matches_regex(text, fairrank.get_date_pattern('') ~ '[T _]([01][0-9]|2[0-3])([0-5][0-9]){1,2}Z?') }}
                then {{ fairrank.parse_compact_timestamp('substr(' ~ text ~ ', 1, 8) || substr(replace(' ~ text ~ ", 'Z', ''), 10)") }}
        end
    {%- endif -%}
{%- endmacro %}


{# Parses `number` as epoch seconds, milliseconds, microseconds or nanoseconds, or as yyyymmdd with an optional time of day.
   Null for a year, a spreadsheet serial date or another date format, which as an epoch would fall in the 1970s. #}
{% macro parse_numeric_timestamp(number) -%}
    {%- set digits = fairrank.to_text('cast(floor(' ~ number ~ ') as bigint)') -%}
    {%- set time_pattern = '(([01][0-9]|2[0-3])([0-5][0-9]){1,2})?' -%}
    {%- set month, day = '(0[1-9]|1[0-2])', '(0[1-9]|[12][0-9]|3[01])' -%}
    {%- set unsupported_pattern = '(19|20)[0-9]{2}' ~ month ~ '|[0-3]?[0-9]' ~ month ~ day ~ '([0-9]{6})?|[0-3]?[0-9]' ~ day ~ '(19|20)[0-9]{2}' ~ time_pattern -%}
    case
        when {{ number }} between 1e8 and 9e9 then {{ fairrank.from_epoch_microseconds('cast(round(' ~ number ~ ' * 1e6) as bigint)') }}
        when {{ number }} between 4e11 and 1e13 then {{ fairrank.from_epoch_microseconds('cast(round(' ~ number ~ ' * 1e3) as bigint)') }}
        when {{ number }} between 1e14 and 1e16 then {{ fairrank.from_epoch_microseconds('cast(' ~ number ~ ' as bigint)') }}
        when {{ number }} between 1e17 and 1e19 then {{ fairrank.from_epoch_microseconds('cast(round(' ~ number ~ ' / 1e3) as bigint)') }}
        when not ({{ number }} > -1e10 and {{ number }} < 1e14) or {{ number }} between 1800 and 80000 then null
        when {{ fairrank.matches_regex(digits, '(18|19|20)[0-9]{6}' ~ time_pattern) }} and {{ fairrank.matches_regex(digits, fairrank.get_date_pattern('') ~ time_pattern) }}
            then {{ fairrank.parse_compact_timestamp(digits) }}
        when {{ number }} > 1e13 or {{ fairrank.matches_regex(digits, unsupported_pattern) }} then null
        else {{ fairrank.from_epoch_microseconds('cast(round(' ~ number ~ ' * case when ' ~ number ~ ' < 1e11 then 1e6 else 1e3 end) as bigint)') }}
    end
{%- endmacro %}


{# Parses `digits` as yyyymmdd, optionally followed by hhmm or hhmmss. #}
{% macro parse_compact_timestamp(digits) %}
    {% set parts = [] %}
    {% for start, length, separator in [(1, 4, '-'), (5, 2, '-'), (7, 2, ' '), (9, 2, ':'), (11, 2, ':'), (13, 2, '')] %}
        {% do parts.append('substr(' ~ digits ~ " || '000000', " ~ start ~ ', ' ~ length ~ ") || '" ~ separator ~ "'") %}
    {% endfor %}
    {{ return(fairrank.to_timestamp(parts | join(' || '))) }}
{% endmacro %}
