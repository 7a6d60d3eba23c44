{% macro uses_seeds() %}
    {{ return(project_name == 'fairrank' and not var('fairrank_votes', none)) }}
{% endmacro %}


{# Returns {location, format, is_file} of an input, or none if its var is unset.
   Call it outside any `if execute`, so that dbt registers the ref() or source() that the var may hold. #}
{% macro get_input_source(input_name) %}
    {% set value = var('fairrank_' ~ input_name, none) %}
    {% if not value %}
        {% if input_name in ('votes', 'members', 'items') and value is not false and fairrank.uses_seeds() %}
            {{ return({'location': ref('fairrank', 'fairrank_demo_' ~ input_name) | string, 'format': 'seed', 'is_file': false}) }}
        {% endif %}
        {{ return(none) }}
    {% endif %}

    {% set location = fairrank.validate_setting(input_name, value, {'kind': 'text'}) | trim %}
    {% set extension = modules.re.search('(?i)[.](csv|tsv|txt|dat|parquet|jsonl|ndjson|json)([.]gz)?$', location) %}
    {% if modules.re.fullmatch('(ref|source) *[(].*[)]', location) %}
        {{ return({'location': render('{{ ' ~ location ~ ' }}'), 'format': 'relation', 'is_file': false}) }}
    {% elif extension %}
        {% set formats = {'parquet': 'parquet', 'tsv': 'tsv', 'jsonl': 'json', 'ndjson': 'json', 'json': 'json'} %}
        {{ return({'location': location, 'format': formats.get(extension.group(1) | lower, 'csv'), 'is_file': true}) }}
    {% endif %}
    {{ return({'location': location, 'format': 'relation', 'is_file': false}) }}
{% endmacro %}


{% macro has_input(input_name) %}
    {{ return(fairrank.get_input_source(input_name) is not none) }}
{% endmacro %}


{# Returns the roles that have a column in the votes. This is how a model after staging learns of optional columns.
   The list is empty until stg_fairrank__input_columns has been built. #}
{% macro get_vote_roles() %}
    {% set input_columns = ref('fairrank', 'stg_fairrank__input_columns') %}
    {% if not fairrank.relation_exists(input_columns) %}{{ return([]) }}{% endif %}
    {# render() omits the row limit of --empty. #}
    {{ return(run_query('select column_role from ' ~ input_columns.render() ~ " where input_name = 'votes'").rows | map('first') | list) }}
{% endmacro %}


{# A table where the copy pays: text is parsed once, and a server's live table is read in one snapshot. #}
{% macro get_votes_materialization() %}
    {% set format = (fairrank.get_input_source('votes') or {}).get('format') %}
    {% set is_typed = format in ('parquet', 'relation') and fairrank.get_read_options('votes').get('saved_as') != 'text' %}
    {{ return('view' if fairrank.get_dialect().scans_in_place and is_typed else 'table') }}
{% endmacro %}
