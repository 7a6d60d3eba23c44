{# A query for the latest as_of in the history that precedes the current ranking. It is null if there is none. #}
{% macro select_previous_as_of() -%}
    select max(history.as_of) as as_of
    from (select * from {{ ref('fairrank', 'fairrank__rank_history') }}) as history
    where
        history.is_demo = {{ fairrank.is_demo_build() | lower }}
        and history.as_of < (select max(ranks.as_of) from (select * from {{ ref('fairrank', 'fairrank__item_ranks') }}) as ranks)
{%- endmacro %}


{# That time as a scalar. DuckDB filters the scan of the votes by a variable, but by a subquery only after every join,
   which takes six times as long. The pre-hook bind_previous_as_of sets it. Under dbt 2 it doesn't reach the model. #}
{% macro get_previous_as_of() %}{{ return(adapter.dispatch('get_previous_as_of', 'fairrank')()) }}{% endmacro %}
{% macro default__get_previous_as_of() %}({{ fairrank.select_previous_as_of() }}){% endmacro %}
{% macro duckdb__get_previous_as_of() %}coalesce(getvariable('previous_as_of'), ({{ fairrank.select_previous_as_of() }})){% endmacro %}


{% macro bind_previous_as_of() %}
    {% set statement %}set variable previous_as_of = coalesce(({{ fairrank.select_previous_as_of() }}), timestamp 'infinity'){% endset %}
    {# dbt clone runs the hooks before the relations exist. #}
    {{ return(statement if target.type == 'duckdb' and flags.WHICH != 'clone' else '') }}
{% endmacro %}
