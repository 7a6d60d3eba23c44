{# Returns {input: {required, optional}}. The var is defined in fairrank's dbt_project.yml,
   so dbt resolves it only for this package's nodes and macros. #}
{% macro get_input_roles() %}
    {{ return(var('fairrank_input_roles')) }}
{% endmacro %}


{% macro get_role_kind(role) %}
    {% for kind, roles in var('fairrank_role_kinds').items() if role in roles %}{{ return(kind) }}{% endfor %}
{% endmacro %}
