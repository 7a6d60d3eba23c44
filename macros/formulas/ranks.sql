{# The `order by` list of every ranking: `value` at 9 decimals, then the higher rating, more votes, and the id as text. #}
{% macro build_rank_order(value, rating='rating', id='item_id') -%}
    {{ fairrank.round_half_up(value, 9) }} desc nulls last,
    {%- if value != rating %}
    {{ fairrank.round_half_up(rating, 9) }} desc nulls last,
    {%- endif %}
    vote_count desc,
    {{ fairrank.collate_binary(fairrank.to_text(id)) }}
{%- endmacro %}


{# 1, 2, 3 without gaps over the eligible rows of each partition, and null for the other rows. #}
{% macro compute_rank(order_by, is_eligible, partition_by=none) -%}
    case when {{ is_eligible }} then cast(row_number() over (
        partition by {{ partition_by ~ ', ' if partition_by }}({{ is_eligible }})
        order by {{ order_by }}
    ) as bigint) end
{%- endmacro %}


{# Whether an item is listed, has a rating, and has the votes that `setting_name` (min_votes or discounted_min_votes) requires in its collection. #}
{% macro is_rankable(setting_name) -%}
    is_listed and rating is not null and vote_count >= {{ fairrank.get_collection_setting(setting_name, 'collection_id') }}
{%- endmacro %}
