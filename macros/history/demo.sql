{# Whether this build ranks the shipped demo votes, by dbt's checksum of the seed.
   A seed that the user has replaced holds real votes, whose history must be kept. #}
{% macro is_demo_build() %}
    {% set seed = graph.nodes.get('seed.fairrank.fairrank_demo_votes') if execute and fairrank.uses_seeds() else none %}
    {% set shipped_checksum = 'f79ff942d7e4094c6a60c0142b3ddd0356886faab68711daeb134555543a3d4c' %}
    {{ return(seed is not none and seed.checksum.checksum == shipped_checksum) }}
{% endmacro %}
