{# Returns `value` normalized, or raises an error. `name` is a var without its `prefix`, or a path into one.
   Numbers and booleans may be strings, as env_var returns them.
   `rule` has these keys, all optional:
     kind                     number, integer, boolean, text, timestamp, list, id_list or mapping
     choices                  lower-case strings that are accepted regardless of `kind`
     allow_percentile         whether a percentile such as p75 is accepted
     min, max, exclusive_min  bounds for a number or an integer
     valid_keys               the keys that a mapping may have
     element_rule             the rule for each element of a list, or each value of a mapping #}
{% macro validate_setting(name, value, rule, prefix='fairrank_') %}
    {% set re = modules.re %}
    {% set text = value | string | trim %}
    {% set kind = rule.get('kind') %}

    {% if text | lower in rule.get('choices', []) %}
        {{ return(text | lower) }}
    {% elif rule.get('allow_percentile') and re.fullmatch('p(100|[0-9]{1,2}([.][0-9]{1,4})?)', text | lower) and text[1:] | float > 0 %}
        {{ return(text | lower) }}
    {% elif kind in ('number', 'integer') and re.fullmatch(fairrank.get_number_pattern(), text) %}
        {% set number = text | float %}
        {% set is_in_range = rule.get('min', number) <= number <= rule.get('max', number)
            and number > rule.get('exclusive_min', number - 1) and number | abs < 1e15 %}
        {% if is_in_range and (kind == 'number' or number == number | int) %}
            {{ return(number | int if number == number | int else number) }}
        {% endif %}
    {% elif kind == 'list' %}
        {% set elements = [] %}
        {% for element in (value if value is sequence and value is not string and value is not mapping else [value]) %}
            {% do elements.append(fairrank.validate_setting(name ~ '[' ~ loop.index0 ~ ']', element, rule.element_rule, prefix)) %}
        {% endfor %}
        {{ return(elements) }}
    {% elif kind == 'id_list' and value is not mapping %}
        {{ return((value if value is sequence and value is not string else [value]) | map('string') | list) }}
    {% elif kind == 'boolean' and text | lower in ('true', 'false') %}
        {{ return(text | lower == 'true') }}
    {% elif kind == 'mapping' and value is mapping %}
        {% set entries = dict(value) %}
        {% for key in value if key not in rule.get('valid_keys', value) %}
            {% do fairrank.raise_setting_error('unknown_key', {
                'prefix': prefix, 'name': name, 'key': fairrank.quote_value(key), 'expected': rule.valid_keys | join(', '),
            }) %}
        {% endfor %}
        {% for key, element in value.items() if 'element_rule' in rule %}
            {% do entries.update({key: fairrank.validate_setting(name ~ '[' ~ fairrank.quote_value(key) ~ ']', element, rule.element_rule, prefix)}) %}
        {% endfor %}
        {{ return(entries) }}
    {% elif kind == 'text' and value is string and value %}
        {{ return(value) }}
    {% elif kind == 'timestamp' and re.fullmatch(fairrank.get_timestamp_pattern(), text | upper) %}
        {% set iso_text = re.sub(' ?([-+][0-9:]+)$', '\\1', re.sub(' ?UTC$', 'Z', text | upper)) %}
        {% set timestamp = modules.datetime.datetime.fromisoformat(iso_text) %}
        {{ return((timestamp.astimezone(modules.pytz.utc).replace(tzinfo=none) if timestamp.tzinfo else timestamp) | string) }}
    {% endif %}

    {% set bounds = [] %}
    {% for key, operator in [('exclusive_min', '>'), ('min', '>='), ('max', '<=')] if key in rule %}
        {% do bounds.append(' ' ~ operator ~ ' ' ~ rule[key]) %}
    {% endfor %}
    {% set kind_descriptions = {
        'number': 'a number' ~ bounds | join(' and'),
        'integer': 'an integer' ~ bounds | join(' and'),
        'boolean': 'true or false',
        'text': 'a non-empty string',
        'id_list': 'a list of ids',
        'mapping': 'a mapping such as {name: value}',
        'timestamp': 'an ISO 8601 timestamp such as 2026-01-31T12:00:00Z',
    } %}
    {% set expected = rule.get('choices', []) + ([kind_descriptions[kind]] if kind else [])
        + (['a percentile such as p75'] if rule.get('allow_percentile') else []) %}
    {% do fairrank.raise_setting_error('invalid_setting', {
        'prefix': prefix, 'name': name, 'value': fairrank.quote_value(value), 'expected': expected | join(', or '),
    }) %}
{% endmacro %}
