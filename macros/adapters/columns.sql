{# The [name, type] pairs of a relation, subquery or table function. #}
{% macro get_column_types(relation) %}{{ return(adapter.dispatch('get_column_types', 'fairrank')(relation)) }}{% endmacro %}

{% macro default__get_column_types(relation) %}
    {% set columns = [] %}
    {% for column in adapter.get_column_schema_from_query('select * from ' ~ relation ~ ' where false limit 0') %}
        {% do columns.append([column.name, column.dtype]) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# For engines that can describe a query without running it. #}
{% macro describe_columns(relation) %}
    {{ return(run_query('describe select * from ' ~ relation).rows | list) }}
{% endmacro %}


{# Maps an engine's type name to a family of types that are read the same way. #}
{% macro get_type_family(data_type) %}
    {% for family, pattern in fairrank.get_dialect().type_families + [
        ('integer', 'u?(tiny|small|big)?int(eger|64)?'),
        ('single', 'float|real'),
        ('number', 'double( precision)?|(decimal|(big)?numeric)([(].*[)])?|u?hugeint'),
        ('zoned_time', 'timestamp.* with time zone'),
        ('time', 'date(time)?|timestamp.*'),
        ('boolean', 'bool(ean)?'),
        ('uuid', 'uuid'),
    ] if modules.re.fullmatch(pattern, data_type | lower) %}
        {{ return(family) }}
    {% endfor %}
    {{ return('text') }}
{% endmacro %}
