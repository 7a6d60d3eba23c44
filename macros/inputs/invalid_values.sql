{# The columns `invalid_role` and `invalid_value` of a staging model, for the first role whose raw value is present
   but whose parsed value is null. `parsed_values` maps each role to the SQL that parses it. #}
{% macro build_invalid_value_columns(input, parsed_values) -%}
    {%- for column in ['invalid_role', 'invalid_value'] %}
    case
        {%- for role, parsed_value in parsed_values.items() if role in input.columns %}
        {%- set raw_value = fairrank.read_raw_value(input, role) %}
        when {{ raw_value }} is not null and {{ parsed_value }} is null
            {%- if fairrank.get_role_kind(role) == 'time' %} and not {{ fairrank.is_zero_date(raw_value) }}{% endif %}
            then {{ fairrank.to_text(fairrank.to_text_literal(role) if column == 'invalid_role' else raw_value) }}
        {%- endfor %}
        when false then {{ fairrank.to_text('null') }}
    end as {{ column }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
