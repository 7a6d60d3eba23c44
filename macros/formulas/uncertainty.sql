{# The sum of (score - mean)^2 over an item's votes. `square_sum` and `score_sum` are in units of 1e-9. #}
{% macro compute_squared_deviations(square_sum, score_sum, vote_count) -%}
    ({{ fairrank.to_double(square_sum) }} / 1e9 - power({{ fairrank.to_double(score_sum) }} / 1e9, 2) / nullif({{ vote_count }}, 0))
{%- endmacro %}


{# The variance of a vote around its item's mean, pooled over items.
   One pseudo-vote of maximum variance keeps the estimate above 0 when a few votes agree. #}
{% macro compute_vote_variance(squared_deviations, degrees_of_freedom, scale_width) -%}
    (({{ squared_deviations }} + power({{ scale_width }}, 2) / 4) / ({{ degrees_of_freedom }} + 1))
{%- endmacro %}


{# The variance of items' true means around C: that of their averages, less the sampling noise.
   It includes one pseudo-item that is uniformly distributed over the scale. #}
{% macro compute_item_variance(squared_distances, sampling_noise, item_count, scale_width) -%}
    ((greatest({{ squared_distances }} - {{ sampling_noise }}, 0) + power({{ scale_width }}, 2) / 12) / ({{ item_count }} + 1))
{%- endmacro %}


{# Half the width of a rating's interval: z sqrt(v s^2 + m^2 t^2 + (v d)^2) / (v + m), for the variances s^2 of a vote
   and t^2 of an item. The item's own `score_variance` replaces the pooled one after about ten votes.
   d is `ratio_shift`: vote ratios have no cap, so the distance that they move the score measures added noise. #}
{% macro compute_rating_margin(votes, vote_count, score_variance, ratio_shift, prior_votes, vote_variance, item_variance) -%}
    {%- set z = {'0.8': '1.281552', '0.9': '1.644854', '0.95': '1.959964', '0.99': '2.575829'}[fairrank.get_setting('confidence')] -%}
    {%- set degrees_of_freedom %}greatest(least({{ votes }}, {{ vote_count }} - 1), 0){% endset -%}
    {{ fairrank.to_double_literal(z) }} * sqrt(
        {{ votes }} * ({{ degrees_of_freedom }} * coalesce({{ score_variance }}, 0) + 10 * {{ vote_variance }}) / ({{ degrees_of_freedom }} + 10)
        + {{ prior_votes }} * {{ prior_votes }} * {{ item_variance }}
        + power({{ votes }} * {{ ratio_shift }}, 2)
    ) / nullif({{ votes }} + {{ prior_votes }}, 0)
{%- endmacro %}


{# `rating` + `margin`, clamped to the scale unless a fixed C has put `rating` itself outside it. #}
{% macro compute_interval_bound(rating, margin, scale_min, scale_max) -%}
    {%- set bound -%}
        case when {{ rating }} is not null then least(
            greatest({{ rating }} + ({{ margin }}), least({{ rating }}, coalesce({{ scale_min }}, {{ rating }}))),
            greatest({{ rating }}, coalesce({{ scale_max }}, {{ rating }}))
        ) end
    {%- endset -%}
    {{ fairrank.round_half_up(bound, 12) }}
{%- endmacro %}
