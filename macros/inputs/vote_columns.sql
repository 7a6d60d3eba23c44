{# The columns of an input row that the classified, counted and held votes have in common.
   Those after `segment` are needed only for a row that can still be excluded. #}
{% macro list_vote_columns(is_excludable=true) -%}
    member_key, item_key, score, weight, voted_at, vote_count, segment
    {%- if is_excludable %},
    is_usable, has_valid_score, vote_key, raw_score, raw_voted_at, raw_is_deleted, raw_vote_count, raw_weight
    {%- endif %}
{%- endmacro %}
