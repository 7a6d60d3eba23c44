{# An engine's type names and capabilities. The other macros in this directory default to standard SQL or to dbt's
   cross-database macros, and each engine's file overrides only what differs.
     wide_integer              an integer type of at least 38 digits
     type_families             (family, pattern) pairs that take precedence over those of get_type_family
     widens_sums               sum() of a bigint can't overflow
     scans_in_place            scanning the input in each model is cheaper than copying it
     has_exclusive_lock        a build locks the whole database, so that builds can't overlap
     can_read_while_replacing  a table model can select from its previous version
     prefers_views             a view survives a rebuild of its tables, and costs its readers little
     needs_analyze             the planner has no statistics on a new table until `analyze` runs #}
{% macro get_dialect() %}
    {{ return(dict({
        'text': 'varchar',
        'double': 'double precision',
        'timestamp': 'timestamp',
        'zoned_timestamp': 'timestamp with time zone',
        'wide_integer': 'decimal(38, 0)',
        'type_families': [],
        'widens_sums': false,
        'reads_files': false,
        'scans_in_place': false,
        'has_exclusive_lock': false,
        'can_read_while_replacing': false,
        'prefers_views': false,
        'uses_indexes': false,
        'needs_analyze': false,
    }, **adapter.dispatch('get_dialect', 'fairrank')())) }}
{% endmacro %}


{# Guessing an unknown engine's SQL could give wrong ranks. A host project must still parse. #}
{% macro default__get_dialect() %}
    {% if execute %}
        {% do fairrank.raise_error('the adapter ' ~ adapter.type() ~ ' is not supported. fairrank runs on duckdb, postgres, snowflake, '
            ~ 'bigquery, databricks and spark. To add yours, write ' ~ adapter.type() ~ '__get_dialect, and override any of matches_regex, '
            ~ 'extract_regex_group, to_utc, unnest_split and append_history whose SQL differs. See CONTRIBUTING.md.') %}
    {% endif %}
    {{ return({}) }}
{% endmacro %}


{# Redshift would inherit PostgreSQL's macros, which it can't run. #}
{% macro redshift__get_dialect() %}{{ return(fairrank.default__get_dialect()) }}{% endmacro %}
