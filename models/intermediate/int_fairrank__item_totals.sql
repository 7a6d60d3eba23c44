{{ config(pre_hook='{{ fairrank.tune_aggregation() }}') }}

-- Scan 5 of the votes. Float sums depend on row order, so every sum is over integers.

{% set roles = fairrank.get_vote_roles() %}
{% set weightings = fairrank.get_method_weightings() %}
{% set calibrated_units = '(score_units - bias_units)' if fairrank.get_setting('calibrate_members') else 'score_units' %}
{% set trending_starts_at %}(select trending_starts_at from {{ ref('fairrank', 'int_fairrank__weight_parameters') }}){% endset %}

with

trending_votes as (
    select
        *,
        case
            when voted_at >= {{ trending_starts_at }}
                then {{ fairrank.compute_trending_weight(
                    fairrank.to_vote_equivalents(weightings.method ~ '_weight', 'method_full_weight'), 'voted_at', 'as_of'
                ) }}
        end as trending_weight
    from {{ ref('fairrank', 'int_fairrank__weighted_votes') }}
),

item_sums as (
    select
        item_key,
        {{ 'segment' if 'segment' in roles else fairrank.to_text('null') }} as segment,
        {% if fairrank.has_uniform_rows(roles) -%}
            count(*) as vote_count,
            count(*) as base_weight,
            count(*) as plain_weight,
            count(case when is_newcomer then 1 end) as newcomer_vote_count,
            {{ fairrank.sum_integers('score_units') }} as score_sum,
            {{ fairrank.sum_integers(calibrated_units) }} as calibrated_score_sum,
            {{ fairrank.sum_integers(calibrated_units) }} as base_score_sum,
            {{ fairrank.sum_integers(calibrated_units) }} as plain_score_sum,
            {{ fairrank.sum_integers('case when is_newcomer then score_units end') }} as newcomer_score_sum,
        {% else -%}
            sum(vote_count) as vote_count,
            sum(base_weight) as base_weight,
            sum(plain_weight) as plain_weight,
            sum(case when is_newcomer then vote_count end) as newcomer_vote_count,
            {{ fairrank.sum_products('vote_count', 'score_units') }} as score_sum,
            {{ fairrank.sum_products('vote_count', calibrated_units) }} as calibrated_score_sum,
            sum(base_weight * {{ calibrated_units }}) as base_score_sum,
            sum(plain_weight * {{ calibrated_units }}) as plain_score_sum,
            {{ fairrank.sum_products('case when is_newcomer then vote_count end', 'score_units') }} as newcomer_score_sum,
        {% endif -%}
        {{ fairrank.sum_integers('ratio_weight') }} as ratio_weight,
        {{ fairrank.sum_products('ratio_weight', calibrated_units) }} as ratio_score_sum,
        {{ fairrank.sum_integers('guarded_weight') }} as guarded_weight,
        {{ fairrank.sum_products('guarded_weight', calibrated_units) }} as guarded_score_sum,
        {{ fairrank.sum_fixed_point('trending_weight') }} as trending_weight,
        {{ fairrank.sum_fixed_point('trending_weight * (score - bias_units / 1e9)') }} as trending_score_sum
    from trending_votes
    group by item_key{{ ', segment' if 'segment' in roles }}
)

select
    items.item_id,
    item_sums.segment,
    items.collection_id,
    items.title,
    items.owner_id,
    items.created_at,
    items.updated_at,
    items.is_listed,
    items.input_vote_count,
    items.min_score,
    items.max_score,
    items.square_sum,
    cast(coalesce(item_sums.vote_count, 0) as bigint) as vote_count,
    item_sums.score_sum,
    item_sums.calibrated_score_sum,
    item_sums.base_weight,
    item_sums.base_score_sum,
    {{ fairrank.to_wide_integer('coalesce(item_sums.plain_weight, 0)') }} as plain_weight,
    item_sums.plain_score_sum,
    coalesce(item_sums.ratio_weight, 0) as ratio_weight,
    item_sums.ratio_score_sum,
    coalesce(item_sums.guarded_weight, 0) as guarded_weight,
    item_sums.guarded_score_sum,
    coalesce(item_sums.{{ weightings.method }}_weight, 0) as method_weight,
    item_sums.{{ weightings.method }}_score_sum as method_score_sum,
    coalesce(item_sums.{{ weightings.evidence }}_weight, 0) as evidence_weight,
    cast(coalesce(item_sums.newcomer_vote_count, 0) as bigint) as newcomer_vote_count,
    coalesce(item_sums.newcomer_score_sum, 0) as newcomer_score_sum,
    item_sums.trending_weight,
    item_sums.trending_score_sum,
    coalesce(items.vote_count, 0) = coalesce(item_sums.vote_count, 0)
    and coalesce(items.score_sum, 0) = coalesce(item_sums.score_sum, 0) as matches_histogram
from (select * from {{ ref('fairrank', 'int_fairrank__item_statistics') }}) as items
full join item_sums on items.item_key = item_sums.item_key
