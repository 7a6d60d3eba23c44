{# The statement that creates a stored table from the query `new_rows`. #}
{% macro create_history(relation, new_rows) %}{{ return(adapter.dispatch('create_history', 'fairrank')(relation, new_rows)) }}{% endmacro %}

{% macro default__create_history(relation, new_rows) %}{{ get_create_table_as_sql(false, relation, new_rows) }}{% endmacro %}


{# `definitions` are the SQL of each new column's name and type. #}
{% macro add_columns(relation, definitions) %}{{ return(adapter.dispatch('add_columns', 'fairrank')(relation, definitions)) }}{% endmacro %}

{% macro default__add_columns(relation, definitions) %}
    {% for definition in definitions %}
        {% call statement('add_column') %}alter table {{ relation }} add column {{ definition }}{% endcall %}
    {% endfor %}
{% endmacro %}


{# Atomically appends the query `new_rows` to the table of the model `node` and deletes its expired rows, in a statement named main. #}
{% macro append_history(relation, new_rows, node=model) %}
    {{ return(adapter.dispatch('append_history', 'fairrank')(relation, new_rows, node)) }}
{% endmacro %}

{% macro default__append_history(relation, new_rows, node) %}
    {% call statement('main') %}
        {{ fairrank.delete_expired_rows(node.name, relation, new_rows) }};
        insert into {{ relation }} ({{ node.columns | join(', ') }})
        select {{ node.columns | join(', ') }} from ({{ new_rows }}) as new_rows
    {% endcall %}
{% endmacro %}


{% macro delete_expired_rows(model_name, relation, new_rows) -%}
    delete from {{ relation }} as stored_rows where {{ fairrank.is_expired_row(model_name, relation, new_rows) }}
{%- endmacro %}


{# For engines on which only a single statement is atomic. A stored build is identified by its as_of and recorded_at. #}
{% macro merge_history(relation, new_rows, node) %}
    {% set key_columns = ['as_of', 'recorded_at'] | select('in', node.columns) | list %}
    {% call statement('main') %}
        merge into {{ relation }} as target_rows
        using (
            select false as is_expired, {{ node.columns | join(', ') }} from ({{ new_rows }}) as new_rows
            union all
            select distinct true
                {%- for name, column in node.columns.items() %},
                {{ name if name in key_columns else 'cast(null as ' ~ fairrank.translate_contract_type(column.data_type) ~ ')' }}
                {%- endfor %}
            from {{ relation }} as stored_rows
            where {{ fairrank.is_expired_row(node.name, relation, new_rows) }}
        ) as source_rows
        on source_rows.is_expired{% for name in key_columns %} and target_rows.{{ name }} = source_rows.{{ name }}{% endfor %}
        when matched then delete
        when not matched and not source_rows.is_expired then
            insert ({{ node.columns | join(', ') }}) values (source_rows.{{ node.columns | join(', source_rows.') }})
    {% endcall %}
{% endmacro %}
