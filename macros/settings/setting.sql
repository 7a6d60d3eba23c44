{# Returns the validated value of the var fairrank_<name>, or its default. #}
{% macro get_setting(name) %}
    {% set rule = fairrank.get_setting_rules()[name] %}
    {% set value = var('fairrank_' ~ name, none) %}
    {{ return(rule.default if value is none else fairrank.validate_setting(name, value, rule)) }}
{% endmacro %}


{# Validates every setting, and returns {name: value}. #}
{% macro get_all_settings() %}
    {% set settings, valid_names = {}, [] %}
    {% for name in fairrank.get_setting_rules() %}
        {% do settings.update({name: fairrank.get_setting(name)}) %}
        {% do valid_names.append(name) %}
    {% endfor %}
    {% do settings.update({'collection_settings': fairrank.get_collection_overrides()}) %}
    {% for input_name in fairrank.get_input_roles() %}
        {% do valid_names.extend([input_name, input_name ~ '_columns', input_name ~ '_options']) %}
    {% endfor %}

    {# Not recorded with the settings, because they change no value in any mart. #}
    {% set group_rule = {'kind': 'list', 'element_rule': {'choices': ['freshness', 'history', 'audit']}} %}
    {% do fairrank.validate_setting('disabled_groups', var('fairrank_disabled_groups', none) or [], group_rule) %}
    {% do valid_names.extend(['disabled_groups', 'schema']) %}
    {% if var('fairrank_schema', none) and not fairrank.is_dbt_1() %}{% do fairrank.raise_setting_error('unsupported_schema', {}) %}{% endif %}

    {# A package can enumerate only the vars passed with --vars, so unknown names in dbt_project.yml are not detected. #}
    {% for var_name in invocation_args_dict.get('vars') or {} if (var_name | string).startswith('fairrank_') and var_name[9:] not in valid_names %}
        {% do fairrank.raise_setting_error('unknown_setting', {'name': var_name[9:], 'suggestion': fairrank.find_closest_name(var_name[9:], valid_names)}) %}
    {% endfor %}
    {% for collection_id, overrides in [(none, {})] + settings.collection_settings.items() | list %}
        {% set min_score, max_score = overrides.get('min_score', settings.min_score), overrides.get('max_score', settings.max_score) %}
        {% if none not in (min_score, max_score) and min_score >= max_score %}
            {% do fairrank.raise_setting_error('empty_scale', {
                'min_score': min_score, 'max_score': max_score, 'collection_id': fairrank.quote_value(collection_id) if overrides else none,
            }) %}
        {% endif %}
    {% endfor %}
    {{ return(settings) }}
{% endmacro %}


{# Returns the element of `candidates` most similar to `name` by the Jaccard index of their bigrams, or none if all are below 0.3. #}
{% macro find_closest_name(name, candidates) %}
    {% set bigrams = set(zip(name | lower, name[1:] | lower)) %}
    {% set similarities = [(0.3, '')] %}
    {% for candidate in candidates %}
        {% set candidate_bigrams = set(zip(candidate, candidate[1:])) %}
        {% do similarities.append((bigrams.intersection(candidate_bigrams) | length / bigrams.union(candidate_bigrams) | length, candidate)) %}
    {% endfor %}
    {{ return((similarities | max)[1] or none) }}
{% endmacro %}
