{# w 2^(-age / h), at the precision at which it is summed. #}
{% macro compute_trending_weight(weight, voted_at, as_of) -%}
    {%- set half_life_days = fairrank.to_double_literal(fairrank.get_setting('trending_half_life_days')) -%}
    {%- set decayed_weight -%}
        {{ weight }} * power(2, -{{ fairrank.compute_days_between(voted_at, as_of) }} / {{ half_life_days }})
    {%- endset -%}
    {{ fairrank.round_half_up(decayed_weight, 12) }}
{%- endmacro %}


{# Ten half-lives before `as_of`. An older vote has under a thousandth of its weight, and is ignored. #}
{% macro compute_trending_start(as_of) -%}
    {%- set microseconds = (fairrank.get_setting('trending_half_life_days') * 10 * 86400e6) | round | int -%}
    {{ fairrank.from_epoch_microseconds(fairrank.to_epoch_microseconds(as_of) ~ ' - ' ~ microseconds) }}
{%- endmacro %}


{# Recent net likes: the sum of weight * (score - scale midpoint) / half the scale width.
   On a scale of one score, every vote is a like. #}
{% macro compute_trending_score(weight_sum, score_sum, scale_min, scale_max) -%}
    coalesce(
        ({{ score_sum }} - {{ weight_sum }} * ({{ scale_min }} + {{ scale_max }}) / 2) / nullif(({{ scale_max }} - {{ scale_min }}) / 2, 0),
        {{ weight_sum }}
    )
{%- endmacro %}
