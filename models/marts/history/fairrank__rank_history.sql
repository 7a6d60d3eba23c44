{{ config(enabled=fairrank.is_group_enabled('history'), materialized='fairrank_history', transient=false) }}
{% do fairrank.assert_backfill_selection() %}
{% do fairrank.assert_parents_validated() %}

{% set has_stored_rows = fairrank.is_building() and fairrank.relation_exists(this) %}
{% set columns = fairrank.get_method_columns(fairrank.get_setting('method')) %}

{% call fairrank.include_stored_rows() %}
with

ranks as (select * from {{ ref('fairrank', 'fairrank__item_ranks') }}),

scores as (select * from {{ ref('fairrank', 'fairrank__item_scores') }}),

validated_build as (select * from {{ ref('fairrank', 'int_fairrank__validated_build') }}),

recorded_rows as (
    select count(*) as row_count
    from {{ this if has_stored_rows else '(select started_at as recorded_at from validated_build limit 0)' }} as stored_rows
    where stored_rows.recorded_at in (select validated_build.started_at from validated_build)
)

select
    ranks.as_of,
    {{ fairrank.to_text('ranks.item_id') }} as item_id,
    ranks.collection_id,
    ranks.vote_count,
    ranks.rating,
    ranks.rating_rank,
    ranks.site_rank,
    ranks.discounted_rank,
    validated_build.started_at as recorded_at,
    {{ fairrank.is_demo_build() | lower }} as is_demo,
    {{ fairrank.to_double_literal(fairrank.get_setting('history_days')) }} as history_days,
    ranks.average_score,
    scores.{{ columns.score }} as method_score,
    scores.{{ columns.votes }} as effective_votes,
    ranks.rating_low,
    ranks.site_rating,
    ranks.site_rating_low,
    ranks.item_time,
    {{ fairrank.compute_item_log_discount('ranks.collection_id', 'ranks.item_time', 'ranks.as_of') }} as log_discount,
    ranks.owner_factor,
    ranks.discounted_rating
from ranks
left join scores on ranks.item_id = scores.item_id
cross join validated_build
where
    not validated_build.is_partial_input
    and {{ fairrank.is_in_history_top('rating_rank', 'site_rank', 'discounted_rank') }}
    -- A re-discount has another as_of, and must not record a validated build a second time.
    and (ranks.as_of = validated_build.as_of or (select recorded_rows.row_count from recorded_rows) = 0)
{% endcall %}
