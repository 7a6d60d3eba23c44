{{ config(enabled=fairrank.is_group_enabled('history'), materialized=fairrank.get_reused_materialization('ephemeral')) }}

-- The history has no single votes, so only this scan can tell the new votes' weight from a change in the others'.

{% set weight = fairrank.get_method_weightings().method ~ '_weight' %}

select
    {{ fairrank.to_text('item_key') }} as item_id,
    cast(sum(vote_count) as bigint) as added_vote_count,
    {{ fairrank.compute_mean_score(fairrank.sum_products('vote_count', 'score_units'), 'sum(vote_count)') }} as added_average_score,
    {{ fairrank.sum_integers(weight) }} as weight_sum,
    {{ fairrank.sum_products(weight, '(score_units - bias_units)') }} as score_sum
from {{ ref('fairrank', 'int_fairrank__weighted_votes') }}
where voted_at > {{ fairrank.get_previous_as_of() }}{{ ' and segment is null' if 'segment' in fairrank.get_vote_roles() }}
group by item_key
