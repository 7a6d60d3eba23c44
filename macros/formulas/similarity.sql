{# Aggregates over pairs of score levels (see int_fairrank__indexed_votes). Their sums are exact. #}

{# The cosine of two vectors of centered levels, times n / (n + 5) to shrink it where few votes are shared.
   From -1 to 1, and 0 if either vector is all zeros. #}
{% macro compute_similarity(left, right) -%}
    {%- set shrunk_cosine -%}
        coalesce(
            {{ fairrank.to_double(fairrank.sum_products(left, right)) }} / nullif(sqrt(
                {{ fairrank.to_double(fairrank.sum_products(left, left)) }} * {{ fairrank.to_double(fairrank.sum_products(right, right)) }}
            ), 0),
            0
        ) * count({{ right }}) / (count({{ right }}) + 5)
    {%- endset -%}
    {{ fairrank.round_half_up(shrunk_cosine, 6) }}
{%- endmacro %}


{# The root mean square difference of two vectors, in levels. #}
{% macro compute_distance(left, right) -%}
    {%- set difference = '(' ~ left ~ ' - ' ~ right ~ ')' -%}
    sqrt({{ fairrank.safe_divide(fairrank.sum_products(difference, difference), 'count(' ~ right ~ ')') }})
{%- endmacro %}


{# Levels are integers from 0 for the site's `min_score` to a million for its `max_score`. #}
{% macro compute_score_per_level(min_score, max_score) -%}
    (({{ max_score }} - {{ min_score }}) / 1e6)
{%- endmacro %}
