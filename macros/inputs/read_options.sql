{# Returns the validated fairrank_<input>_options. The Python package sets `saved_as` when a table holds a file's raw fields. #}
{% macro get_read_options(input_name) %}
    {% set setting_name = input_name ~ '_options' %}
    {% set rules = {
        'delimiter': {'kind': 'text'},
        'decimal_mark': {'choices': ['.', ',']},
        'date_format': {'kind': 'text'},
        'encoding': {'choices': ['utf-8', 'utf-16', 'latin-1']},
        'header': {'kind': 'boolean'},
        'saved_as': {'choices': ['text', 'parquet']},
    } %}
    {% set options = {} %}
    {% for option, value in fairrank.validate_setting(setting_name, var('fairrank_' ~ setting_name, none) or {}, {'kind': 'mapping'}).items() %}
        {% if option not in rules %}
            {% do fairrank.raise_setting_error('unknown_key', {
                'name': setting_name, 'key': fairrank.quote_value(option), 'expected': rules | reject('eq', 'saved_as') | join(', '),
            }) %}
        {% endif %}
        {% do options.update({option: fairrank.validate_setting(setting_name ~ '.' ~ option, value, rules[option])}) %}
    {% endfor %}
    {{ return(options) }}
{% endmacro %}
