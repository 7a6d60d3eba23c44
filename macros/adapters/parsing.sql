{# Parses text as numbers and timestamps, returning null for invalid text. Engines accept different formats, and
   PostgreSQL 15 has no try_cast, so a shared regex defines the valid formats on every engine. #}

{% macro get_number_pattern() %}{{ return('[-+]?([0-9]{1,40}([.][0-9]{0,40})?|[.][0-9]{1,40})([eE][-+]?[0-9]{1,2})?') }}{% endmacro %}


{# Regex for a valid calendar date, with `separator` between year, month and day. #}
{% macro get_date_pattern(separator='-') %}
    {% set non_leap_day = '[1-9][0-9]{3}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)' %}
    {% set leap_day = '([1-9][0-9](0[48]|[2468][048]|[13579][26])|([2468][048]|[13579][26])00)-02-29' %}
    {{ return(modules.re.sub('-(?![0-9]\\])', separator, '(' ~ non_leap_day ~ '|' ~ leap_day ~ ')')) }}
{% endmacro %}


{# Regex for an ISO 8601 date with an optional time of day and UTC offset. #}
{% macro get_timestamp_pattern() %}
    {% set time_pattern = '([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?' %}
    {% set offset_pattern = ' ?(Z|UTC|[-+](0[0-9]|1[0-5])(:?[0-5][0-9])?)' %}
    {{ return(fairrank.get_date_pattern() ~ '([T ]' ~ time_pattern ~ '(' ~ offset_pattern ~ ')?)?') }}
{% endmacro %}


{# Removes leading and trailing spaces, no-break spaces and tabs from `text`. #}
{% macro trim_whitespace(text) %}{{ return(adapter.dispatch('trim_whitespace', 'fairrank')(text)) }}{% endmacro %}

{% macro default__trim_whitespace(text) %}trim(both '{{ ' \t\u00a0' }}' from {{ text }}){% endmacro %}

{# One-argument trim removes every Unicode space but not tabs, and is much faster than trim with a character list. #}
{% macro duckdb__trim_whitespace(text) -%}
    case when contains({{ text }}, chr(9)) then {{ fairrank.default__trim_whitespace(text) }} else trim({{ text }}) end
{%- endmacro %}


{% macro parse_number(text) %}{{ return(adapter.dispatch('parse_number', 'fairrank')(text)) }}{% endmacro %}

{% macro default__parse_number(text) -%}
    case when {{ fairrank.matches_regex(text, fairrank.get_number_pattern()) }} then {{ fairrank.to_double(text) }} end
{%- endmacro %}

{# Fast path: common scores skip the regex, because they cannot be in a DuckDB-only format such as 1_0 or inf. #}
{% macro duckdb__parse_number(text) -%}
    case
        when strlen({{ text }}) = 1 or {{ text }} in ('10', '-1') or {{ text }} like '_._' then try_cast({{ text }} as double)
        else {{ fairrank.default__parse_number(text) }}
    end
{%- endmacro %}


{% macro parse_bigint(text) %}{{ return(adapter.dispatch('parse_bigint', 'fairrank')(text)) }}{% endmacro %}

{% macro default__parse_bigint(text) -%}
    case when {{ fairrank.matches_regex(text, '-?[1-8]?[0-9]{1,18}') }} then cast({{ text }} as bigint) end
{%- endmacro %}


{% macro parse_iso_timestamp(text) %}{{ return(adapter.dispatch('parse_iso_timestamp', 'fairrank')(text)) }}{% endmacro %}

{# Engines parse UTC offsets differently, so the offset is subtracted explicitly.
   Seconds are truncated to 6 decimals, because PostgreSQL rounds further digits and the other engines truncate them. #}
{% macro default__parse_iso_timestamp(text) -%}
    {%- set seconds = 'coalesce(nullif(' ~ fairrank.extract_regex_group(text, '^.{16}([0-9:.]{0,10})') ~ ", ''), ':00')" -%}
    {%- set local_timestamp = 'substr(' ~ text ~ ", 1, 10) || ' ' || substr(" ~ text ~ ', 12, 5) || ' ~ seconds -%}
    {%- set offset = "replace(coalesce(nullif(" ~ fairrank.extract_regex_group(text, '^.{16}[^-+]*([-+][0-9:]*)') ~ ", ''), '+00'), ':', '')" -%}
    {%- set hhmm = dbt.safe_cast('substr(' ~ offset ~ " || '00', 1, 5)", 'bigint') | trim -%}
    {#- The offset in fifths of a minute, which avoids a division: hhmm = 530 gives 1650. -#}
    {%- set minute_fifths = '(' ~ hhmm ~ ' * 3 + mod(' ~ hhmm ~ ', 100) * 2)' -%}
    case
        when not {{ fairrank.matches_regex('upper(' ~ text ~ ')', fairrank.get_timestamp_pattern()) }} then null
        when length({{ text }}) = 10 then {{ dbt.safe_cast(text, fairrank.get_dialect().timestamp) | trim }}
        else {{ fairrank.from_epoch_microseconds(
            fairrank.to_epoch_microseconds(dbt.safe_cast(local_timestamp, fairrank.get_dialect().timestamp) | trim) ~ ' - ' ~ minute_fifths ~ ' * 12000000'
        ) }}
    end
{%- endmacro %}

{# Fast path: the most common formats skip the full regexes, which dominate the time to load a large CSV file. #}
{% macro duckdb__parse_iso_timestamp(text) -%}
    case
        when regexp_full_match({{ text }}, '[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}[T ]([01][0-9]|2[0-3]):[0-9]{2}:[0-9]{2}([.][0-9]{1,6})?(Z|[+]00|[+]00:00)?')
            then try_cast({{ text }} as timestamp)
        else {{ fairrank.default__parse_iso_timestamp(text) }}
    end
{%- endmacro %}


{# The substring of `text` that the first capture group of `pattern` matches. #}
{% macro extract_regex_group(text, pattern) %}{{ return(adapter.dispatch('extract_regex_group', 'fairrank')(text, pattern)) }}{% endmacro %}
{% macro default__extract_regex_group(text, pattern) %}regexp_extract({{ text }}, '{{ pattern }}', 1){% endmacro %}
{% macro postgres__extract_regex_group(text, pattern) %}substring({{ text }} from '{{ pattern }}'){% endmacro %}


{% macro parse_formatted_timestamp(text, date_format) %}{{ return(adapter.dispatch('parse_formatted_timestamp', 'fairrank')(text, date_format)) }}{% endmacro %}

{% macro default__parse_formatted_timestamp(text, date_format) %}
    {% do fairrank.raise_error('the date_format option is supported only on DuckDB. Cast the column to a timestamp upstream.') %}
{% endmacro %}

{% macro duckdb__parse_formatted_timestamp(text, date_format) %}
    {% set timestamp = 'try_strptime(' ~ text ~ ', ' ~ fairrank.to_text_literal(date_format) ~ ')' %}
    {{ return(fairrank.to_utc(timestamp) if '%z' in date_format | lower else 'cast(' ~ timestamp ~ ' as timestamp)') }}
{% endmacro %}
