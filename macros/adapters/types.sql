{# Types and literals. dbt's own type_float is a 32-bit float on DuckDB and Spark. #}

{% macro to_text(value) %}{{ return('cast(' ~ value ~ ' as ' ~ fairrank.get_dialect().text ~ ')') }}{% endmacro %}

{% macro to_double(value) %}{{ return('cast(' ~ value ~ ' as ' ~ fairrank.get_dialect().double ~ ')') }}{% endmacro %}

{% macro to_timestamp(value) %}{{ return('cast(' ~ value ~ ' as ' ~ fairrank.get_dialect().timestamp ~ ')') }}{% endmacro %}

{# An integer of at least 38 digits, whose sums are exact and so independent of row order. #}
{% macro to_wide_integer(value) %}{{ return('cast(' ~ value ~ ' as ' ~ fairrank.get_dialect().wide_integer ~ ')') }}{% endmacro %}


{# A decimal with 18 integer digits, rounded to `decimals`. #}
{% macro to_decimal(value, decimals) %}{{ return(adapter.dispatch('to_decimal', 'fairrank')(value, decimals)) }}{% endmacro %}
{% macro default__to_decimal(value, decimals) %}cast({{ value }} as decimal({{ 18 + decimals }}, {{ decimals }})){% endmacro %}


{# A number as text with exactly `decimals` decimals. #}
{% macro format_decimal(value, decimals) %}{{ return(adapter.dispatch('format_decimal', 'fairrank')(value, decimals)) }}{% endmacro %}
{% macro default__format_decimal(value, decimals) %}{{ fairrank.to_text(fairrank.to_decimal(value, decimals)) }}{% endmacro %}


{# This engine's name for a contract's `data_type`. #}
{% macro translate_contract_type(name) %}
    {{ return(fairrank.get_dialect().get('double' if name == 'float8' else name, name)) }}
{% endmacro %}


{% macro to_text_literal(value) %}
    {{ return(fairrank.to_text('null') if value is none else "'" ~ adapter.dispatch('escape_text', 'fairrank')(value | string) ~ "'") }}
{% endmacro %}
{% macro default__escape_text(text) %}{{ return(text.replace("'", "''")) }}{% endmacro %}

{# For engines whose literals take backslash escapes. #}
{% macro escape_with_backslashes(text) %}
    {{ return(text.replace('\\', '\\\\').replace("'", "\\'").replace('\n', '\\n').replace('\r', '\\r')) }}
{% endmacro %}


{# Cast from text, because a long literal is a decimal and can overflow. #}
{% macro to_double_literal(value) %}{{ return(fairrank.to_double('null' if value is none else "'" ~ value ~ "'")) }}{% endmacro %}

{% macro to_timestamp_literal(value) %}{{ return(fairrank.to_timestamp('null' if value is none else "'" ~ value ~ "'")) }}{% endmacro %}


{% macro quote_identifier(name) %}{{ return(adapter.dispatch('quote_identifier', 'fairrank')(name)) }}{% endmacro %}
{% macro default__quote_identifier(name) %}{{ return('"' ~ name.replace('"', '""') ~ '"') }}{% endmacro %}


{# For `order by`: byte order, regardless of the database's collation. #}
{% macro collate_binary(text) %}{{ return(adapter.dispatch('collate_binary', 'fairrank')(text)) }}{% endmacro %}
{% macro default__collate_binary(text) %}{{ text }}{% endmacro %}
