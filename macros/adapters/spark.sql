{# Spark's plain `timestamp` has a time zone. #}
{% macro spark__get_dialect() %}
    {{ return({
        'text': 'string', 'double': 'double', 'timestamp': 'timestamp_ntz', 'zoned_timestamp': 'timestamp_ltz',
        'type_families': [('zoned_time', 'timestamp')],
    }) }}
{% endmacro %}


{% macro spark__get_column_types(relation) %}{{ return(fairrank.describe_columns(relation)) }}{% endmacro %}

{% macro spark__quote_identifier(name) %}{{ return('`' ~ name.replace('`', '``') ~ '`') }}{% endmacro %}

{# Spark would substitute ${name} even inside a literal. #}
{% macro spark__escape_text(text) %}{{ return(fairrank.escape_with_backslashes(text).replace('${', '$\\{')) }}{% endmacro %}

{# Java's $ would also match before a final line break. #}
{% macro spark__matches_regex(text, pattern) %}({{ text }} rlike '^({{ pattern }})\\z'){% endmacro %}


{# Spark's floor() returns a bigint, which overflows at 9e18. Doubles over 2^52 are integers already.
   The lambda references `value` once, so that nested formulas don't triple in size at each level. #}
{% macro spark__floor_double(value) -%}
    transform(array(cast({{ value }} as double)), x -> if(abs(x) < 5e15, cast(floor(x) as double), x))[0]
{%- endmacro %}


{# Interval arithmetic, because unix_micros() and timestampdiff() interpret a timestamp_ntz in the session's time zone. #}
{% macro spark__to_epoch_microseconds(time) %}(({{ time }} - timestamp_ntz '1970-01-01') div interval '0.000001' second){% endmacro %}

{% macro spark__from_epoch_microseconds(microseconds) %}(timestamp_ntz '1970-01-01' + ({{ microseconds }}) * interval '0.000001' second){% endmacro %}

{% macro spark__to_utc(zoned_time) %}{{ fairrank.from_epoch_microseconds('unix_micros(cast(' ~ zoned_time ~ ' as timestamp_ltz))') }}{% endmacro %}


{% macro spark__hash_columns(columns) %}xxhash64({{ columns | join(', ') }}){% endmacro %}


{# split() takes a pattern. Between \Q and \E everything is literal, except \E itself. #}
{% macro spark__unnest_split(text, separator) -%}
    lateral view explode(split({{ text }}, {{ fairrank.to_text_literal('\\Q' ~ separator.replace('\\E', '\\E\\\\E\\Q') ~ '\\E') }})) parts as value
{%- endmacro %}
