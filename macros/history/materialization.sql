{# An append-only table with retention. Its rows can't be recomputed, so --full-refresh is ignored.
   dbt's `incremental` would replace the view that `dbt clone` leaves, and lose the cloned rows. #}
{% materialization fairrank_history, default %}
    {% set target_relation = this.incorporate(type='table') %}
    {% set existing_relation = load_cached_relation(this) %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}

    {% if existing_relation %}
        {% if config.get('contract').enforced %}{% do get_assert_columns_equivalent(sql) %}{% endif %}
        {% if existing_relation.is_view %}{% do fairrank.replace_view_with_table(existing_relation, target_relation) %}{% endif %}
        {# Columns are only ever added, so the rows of every release stay readable. #}
        {% set definitions = [] %}
        {% for name in fairrank.get_missing_columns(target_relation) %}
            {% do definitions.append(name ~ ' ' ~ fairrank.translate_contract_type(model.columns[name].data_type)) %}
        {% endfor %}
        {% if definitions %}{% do fairrank.add_columns(target_relation, definitions) %}{% endif %}
        {% do fairrank.append_history(target_relation, sql) %}
    {% else %}
        {% call statement('main') %}{{ fairrank.create_history(target_relation, sql) }}{% endcall %}
    {% endif %}
    {% do apply_grants(target_relation, config.get('grants'), should_revoke=should_revoke(existing_relation, full_refresh_mode=false)) %}
    {% do persist_docs(target_relation, model) %}

    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [target_relation]}) }}
{% endmaterialization %}


{# A write to the view that `dbt clone` leaves would modify the other schema's table. #}
{% macro replace_view_with_table(view, target_relation) %}
    {% set temporary_relation = make_intermediate_relation(target_relation) %}
    {% do drop_relation_if_exists(load_cached_relation(temporary_relation)) %}
    {% call statement('copy') %}{{ fairrank.create_history(temporary_relation, fairrank.select_stored_rows(view)) }}{% endcall %}
    {% do adapter.drop_relation(view) %}
    {% do adapter.rename_relation(temporary_relation, target_relation) %}
{% endmacro %}


{# The model's columns that `relation` doesn't have. #}
{% macro get_missing_columns(relation) %}
    {% set stored_columns = fairrank.get_column_types(relation) | map('first') | map('lower') | list %}
    {{ return(model.columns | reject('in', stored_columns) | list) }}
{% endmacro %}


{# A query for the rows of `relation` in the model's columns. #}
{% macro select_stored_rows(relation) %}
    {% set missing_columns = fairrank.get_missing_columns(relation) %}
    select
        {%- for name, column in model.columns.items() %}
        {{ 'cast(null as ' ~ fairrank.translate_contract_type(column.data_type) ~ ') as ' if name in missing_columns }}{{ name }}
        {{- ',' if not loop.last }}
        {%- endfor %}
    from {{ relation }}
{% endmacro %}


{# Wraps the SQL of a stored table. A host's project-wide `+materialized` overrides the package's;
   as a plain table, the model must select its unexpired rows too. rebuild_ancestors, in the validated build, appends the new rows itself. #}
{% macro include_stored_rows() %}
    {% set new_rows = caller() %}
    {% set materialized = config.get('materialized') %}
    {% if not fairrank.is_building() or materialized == 'fairrank_history' or model.name == 'int_fairrank__validated_build' %}
        {{ new_rows }}
    {% elif materialized != 'table' or not fairrank.get_dialect().can_read_while_replacing %}
        {{ exceptions.raise_compiler_error('fairrank: this project materializes ' ~ model.name ~ ' as ' ~ fairrank.quote_value(materialized)
            ~ ', which would lose its rows. Set +materialized: fairrank_history for that model.') }}
    {% elif not fairrank.relation_exists(this) %}
        {{ new_rows }}
    {% else %}
        {% set stored_rows = '(' ~ fairrank.select_stored_rows(this) ~ ')' %}
        select * from ({{ new_rows }}) as new_rows
        union all
        select * from {{ stored_rows }} as stored_rows
        where not {{ fairrank.is_expired_row(model.name, stored_rows, new_rows) }}
    {% endif %}
{% endmacro %}
