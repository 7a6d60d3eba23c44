{# The columns that these macros name without a parameter are those of the models in models/history. #}

{# The expression for the list of the row. By default, Fresh has that of the collection's list. #}
{% macro select_by_list(rating, site, fresh=none) -%}
    case list_name when 'site' then {{ site }}{% if fresh is not none %} when 'fresh' then {{ fresh }}{% endif %} else {{ rating }} end
{%- endmacro %}


{# The value that orders the list. For Fresh it is a logarithm, so that the effects of its factors add up. #}
{% macro compute_sort_value(rating, owner_factor, log_discount, list_name='list_name', rating_floor='rating_floor') -%}
    case {{ list_name }}
        when 'fresh' then {{ log_discount }} + coalesce({{ fairrank.compute_log_height(rating, owner_factor, rating_floor) }}, -700)
        else {{ rating }}
    end
{%- endmacro %}


{# v (R - r) / (v' + m): the effect on the rating r of v votes with the mean R, beside the previous votes v' and the prior. #}
{% macro compute_vote_effect(score, votes) -%}
    coalesce({{ votes }} * ({{ score }} - unscaled_rating) * scale_factor / nullif(total_weight, 0), 0)
{%- endmacro %}


{# The change in ln f between two times. An item that is dated after `start_time` is taken to be of age 0 then. #}
{% macro compute_aging(collection_id, item_time, start_time, end_time) -%}
    {%- set origin = fairrank.clamp(item_time, item_time, start_time) -%}
    {{ fairrank.compute_item_log_discount(collection_id, origin, end_time) }}
    - {{ fairrank.compute_item_log_discount(collection_id, item_time, start_time) }}
{%- endmacro %}
