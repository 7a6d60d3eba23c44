{# The schema that the root project gives `node`, followed by fairrank_schema if that is set. dbt calls this for fairrank's nodes only.
   A `+schema` config would not do: a package's dbt_project.yml sees no vars, a host's own `+schema` overrides it,
   and a host's generate_schema_name may ignore it. #}
{% macro generate_schema_name(custom_schema_name, node) %}
    {% set suffix = builtins.var('fairrank_schema', none) %}
    {% if suffix and not modules.re.fullmatch('[a-z0-9_]{1,30}', suffix | string) %}
        {% do fairrank.raise_setting_error('invalid_setting', {
            'name': 'schema', 'value': fairrank.quote_value(suffix), 'expected': 'up to 30 lower-case letters, digits and underscores',
        }) %}
    {% endif %}
    {% set schema = fairrank.generate_root_schema_name(custom_schema_name, node) | trim %}
    {{ return(schema ~ '_' ~ suffix if suffix else schema) }}
{% endmacro %}


{# The host's macro runs in this package's context, so it is first given the host's own macros and scoped vars. #}
{% macro generate_root_schema_name(custom_schema_name, node) %}
    {% set host_macros = context[project_name] if project_name != 'fairrank' and context[project_name] is mapping else {} %}
    {% do context.update(host_macros) %}
    {% if fairrank.get_host_scoped_vars() %}{% do context.update({'var': fairrank.get_host_var}) %}{% endif %}
    {{ return((host_macros.get('generate_schema_name') or dbt.generate_schema_name)(custom_schema_name, node)) }}
{% endmacro %}


{# The entries under the host's name in its `vars:` block. #}
{% macro get_host_scoped_vars() %}
    {{ return(adapter.config.vars.to_dict().get(project_name, {})) }}
{% endmacro %}


{# var(), as the host's own macros see it. #}
{% macro get_host_var(var_name, default=none) %}
    {% set scoped_vars = fairrank.get_host_scoped_vars() %}
    {% if var_name not in scoped_vars or var_name in adapter.config.cli_vars %}{{ return(builtins.var(var_name, default)) }}{% endif %}
    {{ return(render(scoped_vars[var_name]) if scoped_vars[var_name] is string else scoped_vars[var_name]) }}
{% endmacro %}
