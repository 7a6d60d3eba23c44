{# Builds every node in the temporary schema that run.py specifies. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ env_var('FAIRRANK_CHECK_SCHEMA') }}
{%- endmacro %}


{% macro drop_temporary_schema() %}
    {% do adapter.drop_schema(ref('site_votes').without_identifier()) %}
{% endmacro %}
