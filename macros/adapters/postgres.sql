{% macro postgres__get_dialect() %}
    {{ return({
        'text': 'text', 'wide_integer': 'numeric', 'widens_sums': true, 'can_read_while_replacing': true,
        'uses_indexes': true, 'needs_analyze': true,
    }) }}
{% endmacro %}


{% macro postgres__collate_binary(text) %}{{ text }} collate "C"{% endmacro %}

{% macro postgres__matches_regex(text, pattern) %}({{ text }} ~ '^({{ pattern }})$'){% endmacro %}

{% macro postgres__to_epoch_microseconds(time) %}cast(extract(epoch from {{ time }}) * 1000000 as bigint){% endmacro %}

{% macro postgres__hash_columns(columns) %}hashtextextended(concat_ws(' ', {{ columns | join(', ') }}), 0){% endmacro %}


{# extract() returns a numeric, which is several times slower. This is exact up to 70 years. #}
{% macro postgres__compute_microseconds_between(start_time, end_time) -%}
    round(date_part('epoch', ({{ end_time }}) - ({{ start_time }})) * 1000000)
{%- endmacro %}


{# Nearly every hash is unique, so sorting is faster than hash aggregation. #}
{% macro postgres__select_duplicate_hashes(column, relation) -%}
    {{ fairrank.default__select_duplicate_hashes(column, '(select * from ' ~ relation ~ ' order by ' ~ column ~ ') as sorted_hashes') }}
{%- endmacro %}


{% macro postgres__get_column_types(relation) %}
    {% set query %}
        select cast(attname as text), format_type(atttypid, null)
        from pg_attribute
        where attrelid = cast({{ fairrank.to_text_literal(relation) }} as regclass) and attnum > 0 and not attisdropped
        order by attnum
    {% endset %}
    {{ return(run_query(query).rows | list) }}
{% endmacro %}
