{# Prints each row of each mart as a line of JSON, for run.py. #}
{% macro print_marts() %}
    {% for node in graph.nodes.values() if node.resource_type == 'model' and node.name.startswith('fairrank__') %}
        {% set rows = run_query('select ' ~ node.columns | join(', ') ~ ' from ' ~ ref('fairrank', node.name)).rows %}
        {% set lines = [] %}
        {% for row in rows %}
            {% set fields = {} %}
            {% for name in node.columns %}
                {% set value = row[loop.index0] %}
                {% do fields.update({name: [node.columns[name].data_type, none if value is none else value | string]}) %}
            {% endfor %}
            {% do lines.append('fairrank row: ' ~ tojson([node.name, fields])) %}
        {% endfor %}
        {% do print(lines | join('\n')) %}
    {% endfor %}
{% endmacro %}
