{# Converts Unix time in seconds to a timestamp. #}
{% macro from_epoch_seconds(seconds) -%}
    {{ fairrank.from_epoch_microseconds('cast(' ~ seconds ~ ' as bigint) * 1000000') }}
{%- endmacro %}
