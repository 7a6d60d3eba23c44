{# Whether a directory of models/marts is built: freshness, history or audit. #}
{% macro is_group_enabled(group_name) %}
    {{ return(group_name not in var('fairrank_disabled_groups', '') | string | lower) }}
{% endmacro %}


{# Whether the audit's detectors run. fairrank_hold_suspect_votes needs them even without the audit's marts. #}
{% macro is_audit_enabled() %}
    {{ return((fairrank.get_setting('audit') and fairrank.is_group_enabled('audit')) or fairrank.get_setting('hold_suspect_votes')) }}
{% endmacro %}


{% macro is_similarity_enabled() %}
    {{ return(fairrank.get_setting('similarity') and fairrank.is_group_enabled('audit')) }}
{% endmacro %}


{# For int_fairrank__classified_votes and int_fairrank__counted_votes: the name of the model that has the final rows. #}
{% macro resolve_hold(model_name) %}
    {{ return(model_name ~ ('_after_hold' if fairrank.get_setting('hold_suspect_votes') else '')) }}
{% endmacro %}
