{# A timestamp without a time zone is a `datetime`. The API reports 64-bit floats as `float`. #}
{% macro bigquery__get_dialect() %}
    {{ return({
        'text': 'string', 'double': 'float64', 'timestamp': 'datetime', 'zoned_timestamp': 'timestamp',
        'wide_integer': 'bignumeric', 'can_read_while_replacing': true,
        'type_families': [('number', 'float(64)?'), ('zoned_time', 'timestamp')],
    }) }}
{% endmacro %}


{# A cast takes no precision, `numeric` has only nine decimals, and neither keeps trailing zeros as text. #}
{% macro bigquery__to_decimal(value, decimals) %}round(cast({{ value }} as bignumeric), {{ decimals }}){% endmacro %}

{% macro bigquery__format_decimal(value, decimals) %}format('%.{{ decimals }}f', {{ value }}){% endmacro %}

{% macro bigquery__escape_text(text) %}{{ return(fairrank.escape_with_backslashes(text)) }}{% endmacro %}

{# A column name can't contain a dot, so a dot selects a struct field. #}
{% macro bigquery__quote_identifier(name) %}{{ return('`' ~ name.replace('\\', '\\\\').replace('`', '\\`').replace('.', '`.`') ~ '`') }}{% endmacro %}

{% macro bigquery__matches_regex(text, pattern) %}regexp_contains({{ text }}, '^({{ pattern }})$'){% endmacro %}

{% macro bigquery__extract_regex_group(text, pattern) %}regexp_extract({{ text }}, '{{ pattern }}'){% endmacro %}

{# A timestamp after the year 9999 gives null, not an error. #}
{% macro bigquery__from_epoch_microseconds(microseconds) %}datetime(safe.timestamp_micros({{ microseconds }}), 'UTC'){% endmacro %}

{% macro bigquery__to_utc(zoned_time) %}datetime({{ zoned_time }}, 'UTC'){% endmacro %}

{% macro bigquery__unnest_split(text, separator) %}cross join unnest(split({{ text }}, {{ fairrank.to_text_literal(separator) }})) as value{% endmacro %}

{% macro bigquery__trim_whitespace(text) %}trim({{ text }}){% endmacro %}

{% macro bigquery__append_history(relation, new_rows, node) %}{{ fairrank.merge_history(relation, new_rows, node) }}{% endmacro %}


{# One statement, because the rate of updates to a table's metadata is limited. #}
{% macro bigquery__add_columns(relation, definitions) %}
    {% call statement('add_columns') %}alter table {{ relation }} add column {{ definitions | join(', add column ') }}{% endcall %}
{% endmacro %}
