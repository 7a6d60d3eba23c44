{# Seed loading for the standalone project on Spark. dbt-spark's loader does not support the type `text`, and fails on apostrophes
   with the session method. dbt resolves these overrides only in the root project, so a host project's seeds are unaffected. #}

{% macro spark__create_csv_table(model, agate_table) %}
    {% set columns = [] %}
    {% for name in agate_table.column_names %}
        {% set type = 'string' if name in model.config.column_types else adapter.convert_type(agate_table, loop.index0) %}
        {% do columns.append(fairrank.quote_identifier(name) ~ ' ' ~ type) %}
    {% endfor %}
    {% set sql = 'create table ' ~ this ~ ' (' ~ columns | join(', ') ~ ') using parquet' %}
    {% call statement('_') %}{{ sql }}{% endcall %}
    {{ return(sql) }}
{% endmacro %}


{# Inserts each batch as a JSON literal, which Spark parses many times faster than a values clause. #}
{% macro spark__load_csv_rows(model, agate_table) %}
    {% set casts = [] %}
    {% for column in fairrank.get_column_types(this) %}
        {% do casts.append('cast(field_values[' ~ loop.index0 ~ '] as ' ~ column[1] ~ ')') %}
    {% endfor %}
    {% for batch in agate_table.rows | batch(get_batch_size()) %}
        {% set rows = [] %}
        {% for row in batch %}
            {% set field_values = [] %}
            {% for value in row %}{% do field_values.append(none if value is none else value | string) %}{% endfor %}
            {% do rows.append(field_values) %}
        {% endfor %}
        {% call statement('_') %}
            insert into {{ this }}
            select {{ casts | join(', ') }}
            from (select explode(from_json({{ fairrank.to_text_literal(tojson(rows)) }}, 'array<array<string>>')) as field_values)
        {% endcall %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}
