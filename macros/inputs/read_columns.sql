{# SQL expressions that read `role` from `input`, a result of open_input, for any column type. Alias the relation `input_rows`.
   Unless noted, each is null if the role has no column, or its value is empty or cannot be parsed. #}

{% macro read_text(input, role) %}
    {% set column = input.columns.get(role) %}
    {% if column and column.get('is_normalized') %}{{ return(column.sql) }}{% endif %}
    {{ return("nullif(trim(" ~ fairrank.to_text(column.sql) ~ "), '')" if column else fairrank.to_text('null')) }}
{% endmacro %}


{# The unparsed value, or null if empty. Used in messages and excluded rows. #}
{% macro read_raw_value(input, role) %}
    {% set column = input.columns.get(role) %}
    {% if not column %}
        {# The narrowest type, because the flagged rows are sorted with this column. #}
        {{ return('cast(null as boolean)') }}
    {% elif column.family == 'text' %}
        {{ return(fairrank.read_text(input, role)) }}
    {% elif column.family != 'zoned_time' %}
        {{ return(column.sql) }}
    {% endif %}
    {# Convert to UTC, because a cast to text would use the session time zone. #}
    {% set utc_value -%}
        coalesce({{ fairrank.to_utc(column.sql) }}, case when {{ column.sql }} is not null then {{ fairrank.to_timestamp_literal('9999-12-31') }} end)
    {%- endset %}
    {{ return(utc_value) }}
{% endmacro %}


{# An id in its native type, which is much faster to group and join by than text. #}
{% macro read_key(input, role) -%}
    {%- set column = input.columns.get(role) -%}
    {%- if not column -%}
        {{ fairrank.to_text('null') }}
    {%- elif column.family in ('integer', 'uuid') or column.get('is_normalized') -%}
        {{ column.sql }}
    {%- elif column.family in ('number', 'single') -%}
        {#- Data frames convert an integer column to floats if it contains a null, so read 7.0 as 7. -#}
        case
            when abs({{ column.sql }}) < 9e18 and {{ column.sql }} = floor({{ column.sql }})
                then {{ fairrank.to_text('cast(' ~ column.sql ~ ' as bigint)') }}
            when lower({{ fairrank.to_text(column.sql) }}) not like '%nan' then {{ fairrank.to_text(column.sql) }}
        end
    {%- else -%}
        nullif({{ fairrank.to_text(column.sql) }}, '')
    {%- endif -%}
{%- endmacro %}


{# A member's key, or null if it is in fairrank_anonymous_ids. Ids are compared as text; an integer column is compared without a cast. #}
{% macro read_member_key(input, role='member_id') %}
    {% set key, anonymous_literals = fairrank.read_key(input, role), [] %}
    {% set is_integer = input.columns.get(role, {}).get('family') == 'integer' %}
    {% for id in fairrank.get_setting('anonymous_ids') if not is_integer or modules.re.fullmatch('0|-?[1-9][0-9]{0,19}', id) %}
        {% do anonymous_literals.append(id if is_integer else fairrank.to_text_literal(id)) %}
    {% endfor %}
    {% if not anonymous_literals %}{{ return(key) }}{% endif %}
    {% set member_key -%}
        case when {{ key if is_integer else fairrank.to_text(key) }} not in ({{ anonymous_literals | join(', ') }}) then {{ key }} end
    {%- endset %}
    {{ return(member_key) }}
{% endmacro %}


{% macro read_id(input, role) %}
    {{ return(fairrank.to_text(fairrank.read_key(input, role))) }}
{% endmacro %}


{# An id as a bigint, or null if it is not an integer. #}
{% macro read_numeric_id(input, role) %}
    {% set column = input.columns.get(role) %}
    {% if not column or column.family == 'uuid' %}
        {{ return('cast(null as bigint)') }}
    {% elif column.family == 'integer' and column.type | lower != 'ubigint' %}
        {{ return('cast(' ~ column.sql ~ ' as bigint)') }}
    {% endif %}
    {{ return(fairrank.parse_bigint(fairrank.read_id(input, role))) }}
{% endmacro %}


{# A double. NaN and infinity are preserved, so that the caller's range check can report them. #}
{% macro read_number(input, role) -%}
    {%- set column = input.columns.get(role) -%}
    {%- if not column -%}
        {{ fairrank.to_double('null') }}
    {%- elif column.family in ('integer', 'number') -%}
        {{ fairrank.to_double(column.sql) }}
    {%- elif column.family == 'boolean' -%}
        {{ fairrank.to_double('cast(' ~ column.sql ~ ' as integer)') }}
    {%- elif column.family == 'single' -%}
        {#- Cast through text, because widening the float32 4.1 gives 4.0999999. -#}
        case
            when {{ column.sql }} * 2 = floor({{ column.sql }} * 2) then {{ fairrank.to_double(column.sql) }}
            else {{ fairrank.to_double(fairrank.to_text(column.sql)) }}
        end
    {%- elif input.options.get('decimal_mark') == ',' -%}
        {{ fairrank.parse_number('translate(' ~ fairrank.read_text(input, role) ~ ", ',.', '.,')") }}
    {%- else -%}
        {{ fairrank.parse_number(fairrank.read_text(input, role)) }}
    {%- endif -%}
{%- endmacro %}


{# Boolean tokens, including those of Western European spreadsheet locales. #}
{% macro get_true_pattern() %}{{ return('true|t|yes|y|wahr|ja|vrai|oui|verdadero|sí|si|vero|waar|sim') }}{% endmacro %}
{% macro get_false_pattern() %}{{ return('false|f|no|n|falsch|nein|faux|non|falso|onwaar|nee|não') }}{% endmacro %}


{# Regex for text that has a date in any common order, with a year that matches `year`. #}
{% macro get_loose_date_pattern(year) %}
    {% set separator, month_name = '[-/.]', '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)' %}
    {% set day_and_month = '[0-9]{1,2}' ~ separator ~ '[0-9]{1,2}' %}
    {{ return('(' ~ year ~ separator ~ day_and_month ~ '|(' ~ day_and_month ~ separator ~ '|.*' ~ month_name ~ '.*[-/ ,])' ~ year ~ ')([^0-9:].*)?') }}
{% endmacro %}


{# `default` if the column is missing or the value is empty; null only if the value cannot be parsed.
   A time, as in deleted_at, is true, unless it is a sentinel for null such as 0001-01-01 or 9999-12-31. #}
{% macro read_boolean(input, role, default='false') -%}
    {%- set column = input.columns.get(role) -%}
    {%- if not column -%}
        {{ default }}
    {%- elif column.family == 'boolean' -%}
        coalesce({{ column.sql }}, {{ default }})
    {%- elif column.family in ('time', 'zoned_time') -%}
        coalesce(extract(year from {{ fairrank.read_unbounded_timestamp(input, role) }}) between 1971 and 2999, {{ default }})
    {%- elif column.family in ('integer', 'number', 'single') -%}
        case
            when {{ column.sql }} = 0 then false
            when {{ column.sql }} is null then {{ default }}
            when {{ column.sql }} = 1 or {{ column.sql }} between 1e4 and 1e19 then true
            when lower({{ fairrank.to_text(column.sql) }}) like '%nan' then {{ default }}
        end
    {%- else -%}
        {%- set token = 'lower(' ~ fairrank.read_text(input, role) ~ ')' -%}
        case
            when {{ token }} in ('0', 'false') then false
            when {{ token }} is null then {{ default }}
            when {{ fairrank.matches_regex(token, fairrank.get_false_pattern() ~ '|off|0[.]0') }} then false
            when {{ fairrank.matches_regex(token, fairrank.get_true_pattern() ~ '|on|x|-?1|1[.]0') }} then true
            when {{ fairrank.matches_regex(token, fairrank.get_loose_date_pattern('(000[01]|1[0-8][0-9]{2}|19[0-6][0-9]|1970|9999)')) }} then false
            when {{ fairrank.matches_regex(token, fairrank.get_loose_date_pattern('([0-9]{2}){1,2}') ~ '|[1-9][0-9]{4,18}([.][0-9]*)?') }} then true
        end
    {%- endif -%}
{%- endmacro %}
