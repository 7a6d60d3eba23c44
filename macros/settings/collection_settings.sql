{# Returns the validated fairrank_collection_settings as {collection id as text: {setting name: value}}. #}
{% macro get_collection_overrides() %}
    {% set overrides = {} %}
    {% for collection_id, raw_settings in fairrank.get_setting('collection_settings').items() %}
        {% set rules = fairrank.get_setting_rules() %}
        {% set path = 'collection_settings[' ~ fairrank.quote_value(collection_id) ~ ']' %}
        {% set settings = {} %}
        {% set valid_keys = rules.items() | selectattr('1.per_collection', 'defined') | map('first') | list %}
        {% set raw_values = fairrank.validate_setting(path, raw_settings, {'kind': 'mapping', 'valid_keys': valid_keys}) %}
        {% for name, value in raw_values.items() if value is not none %}
            {% do settings.update({name: fairrank.validate_setting(path ~ '.' ~ name, value, rules[name])}) %}
        {% endfor %}
        {% do overrides.update({collection_id | string: settings}) %}
    {% endfor %}
    {{ return(overrides) }}
{% endmacro %}


{# SQL for the value of setting `name` in the collection that the SQL expression `collection_id` identifies.
   `part` selects the value's type, 'number', 'keyword' or 'percentile'; see to_setting_literal.
   A collection without an override, or a null `collection_id`, gets the global value if `inherit`, and null otherwise. #}
{% macro get_collection_setting(name, collection_id, part='number', inherit=true) %}
    {% set fallback = fairrank.to_setting_literal(fairrank.get_setting(name) if inherit else none, part) %}
    {% set branches = [] %}
    {% for override_id, settings in fairrank.get_collection_overrides().items() if name in settings %}
        {% do branches.append('when ' ~ fairrank.to_text_literal(override_id) ~ ' then ' ~ fairrank.to_setting_literal(settings[name], part)) %}
    {% endfor %}
    {{ return('case ' ~ collection_id ~ ' ' ~ branches | join(' ') ~ ' else ' ~ fallback ~ ' end' if branches else fallback) }}
{% endmacro %}


{# Returns `value` as a SQL literal of the type that `part` selects, or a typed null if `value` has another type. #}
{% macro to_setting_literal(value, part) %}
    {% if part == 'keyword' %}
        {{ return(fairrank.to_text_literal(value if value is string else none)) }}
    {% elif part == 'percentile' %}
        {# In parts per million, so that the nearest rank is computed in integer arithmetic. #}
        {% set is_percentile = value is string and value[:1] == 'p' and value[1:2].isdigit() %}
        {% set parts_per_million = (value[1:] | float * 10000) | round | int if is_percentile else 'null' %}
        {{ return('cast(' ~ parts_per_million ~ ' as bigint)') }}
    {% endif %}
    {{ return(fairrank.to_double_literal(value if value is number else none)) }}
{% endmacro %}
