{# Seed loading for the standalone project on DuckDB. As with a CSV input, every column is text, which preserves leading zeros
   and UTC offsets under any column name. dbt resolves these overrides only in the root project, so a host project's seeds are unaffected. #}

{% macro duckdb__create_csv_table(model, agate_table) %}
    {% set sql %}
        create table {{ this }} as
        select * from {{ fairrank.open_files('', [adapter.get_seed_file_path(model)], 'csv', {}).relation }}
    {% endset %}
    {% call statement('_') %}{{ sql }}{% endcall %}
    {{ return(sql) }}
{% endmacro %}


{% macro duckdb__load_csv_rows(model, agate_table) %}
    {{ return('') }}
{% endmacro %}
