{# The text `id` in the type that fairrank_id_types gives `role`. Null if that type would not give the same text back, as with 007. #}
{% macro to_id_type(id, role) -%}
    {%- set type = fairrank.get_setting('id_types').get(role, 'text') -%}
    {%- if type == 'text' -%}
        {{ id }}
    {%- elif type == 'uuid' -%}
        case when {{ fairrank.matches_regex(id, '[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}') }} then cast({{ id }} as uuid) end
    {%- else -%}
        {%- set integer %}case when {{ fairrank.matches_regex(id, '0|-?[1-9][0-9]{0,18}') }} then {{ fairrank.to_wide_integer(id) }} end{% endset -%}
        case when abs({{ integer }}) <= {{ '9223372036854775807' if type == 'bigint' else '2147483647' }} then cast({{ id }} as {{ type }}) end
    {%- endif -%}
{%- endmacro %}
