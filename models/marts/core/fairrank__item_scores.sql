{% do fairrank.protect_published_relation() %}

{% set owner_half_life_days = fairrank.get_setting('owner_half_life_days') %}
{% set response_rate_weight = fairrank.get_setting('response_rate_weight') %}

with

validated_build as (select * from {{ ref('fairrank', 'int_fairrank__validated_build') }}),

item_totals as (
    select * from {{ ref('fairrank', 'int_fairrank__item_totals') }}
    where segment is null
),

scales as (select * from {{ ref('fairrank', 'int_fairrank__collection_priors') }}),

members as (select * from {{ ref('fairrank', 'int_fairrank__member_activity') }}),

-- An owner's items may be on different scales, so they are summed on the site's.
items as (
    select
        item_totals.*,
        scales.scale_min,
        scales.scale_max,
        scales.scale_factor,
        scales.scale_offset,
        {{ fairrank.rescale_score_sum('item_totals.plain_score_sum', 'item_totals.plain_weight') }} as site_plain_sum,
        {{ fairrank.rescale_score_sum('item_totals.guarded_score_sum', 'item_totals.guarded_weight') }} as site_guarded_sum
    from item_totals
    inner join scales on item_totals.collection_id = scales.collection_id
),

owner_totals as (
    select
        owner_id,
        sum(plain_weight) as plain_weight,
        sum(site_plain_sum) as site_plain_sum,
        sum(guarded_weight) as guarded_weight,
        sum(site_guarded_sum) as site_guarded_sum
    from items
    where {{ fairrank.get_setting('owner_prior_votes') is not none }}
    group by owner_id
),

owners as (
    select distinct owner_id from items
    where owner_id is not null and {{ owner_half_life_days is not none or response_rate_weight is not none }}
),

owner_activity as (
    select
        owners.owner_id,
        members.response_rate,
        members.last_seen_at
    from owners
    left join members on owners.owner_id = members.member_id
),

least_active_owner as (select min(last_seen_at) as last_seen_at from owner_activity),

-- An owner who was never seen has been inactive as long as any other.
owner_factors as (
    select
        owner_activity.owner_id,
        {{ fairrank.compute_owner_factor(
            inactive_days=fairrank.compute_age_days(
                'coalesce(owner_activity.last_seen_at, least_active_owner.last_seen_at)', 'validated_build.as_of'
            ),
            half_life_days=fairrank.to_double_literal(owner_half_life_days),
            response_rate='owner_activity.response_rate',
            response_rate_weight=fairrank.to_double_literal(response_rate_weight)
        ) }} as owner_factor
    from owner_activity
    cross join least_active_owner
    cross join validated_build
),

-- The sums over the owner's other items.
scored_items as (
    select
        items.*,
        owner_totals.plain_weight - items.plain_weight as sibling_plain_weight,
        owner_totals.site_plain_sum - coalesce(items.site_plain_sum, 0) as sibling_plain_sum,
        owner_totals.guarded_weight - items.guarded_weight as sibling_guarded_weight,
        owner_totals.site_guarded_sum - coalesce(items.site_guarded_sum, 0) as sibling_guarded_sum,
        coalesce(owner_factors.owner_factor, 1) as owner_factor,
        validated_build.units_per_vote,
        validated_build.full_vote_units
    from items
    left join owner_totals on items.owner_id = owner_totals.owner_id
    left join owner_factors on items.owner_id = owner_factors.owner_id
    cross join validated_build
)

select
    {{ fairrank.to_id_type('item_id', 'item_id') }} as item_id,
    collection_id,
    title,
    {{ fairrank.to_id_type('owner_id', 'owner_id') }} as owner_id,
    created_at,
    updated_at,
    vote_count,
    {{ fairrank.compute_mean_score('score_sum', 'vote_count') }} as average_score,
    {{ fairrank.to_vote_equivalents('plain_weight', 1) }} as aged_vote_count,
    {{ fairrank.compute_mean_score('plain_score_sum', 'plain_weight') }} as unweighted_score,
    {{ fairrank.compute_mean_score('ratio_score_sum', 'ratio_weight') }} as weighted_score,
    {{ fairrank.compute_mean_score('guarded_score_sum', 'guarded_weight') }} as guarded_score,
    {{ fairrank.to_vote_equivalents('guarded_weight', 'full_vote_units') }} as guarded_weight_sum,
    case when vote_count > 1 then greatest({{ fairrank.safe_divide(
        fairrank.compute_squared_deviations('square_sum', 'score_sum', 'vote_count'), 'vote_count - 1'
    ) }}, 0) end as score_variance,
    {{ fairrank.to_vote_equivalents('sibling_plain_weight', 1) }} as owner_votes,
    {{ fairrank.from_site_scale(fairrank.compute_mean_score('sibling_plain_sum', 'sibling_plain_weight')) }} as owner_score,
    {{ fairrank.to_vote_equivalents('sibling_guarded_weight', 'full_vote_units') }} as owner_guarded_votes,
    {{ fairrank.from_site_scale(fairrank.compute_mean_score('sibling_guarded_sum', 'sibling_guarded_weight')) }} as owner_guarded_score,
    owner_factor,
    {{ fairrank.compute_trending_score('trending_weight', 'trending_score_sum', 'scale_min', 'scale_max') }} as trending_score,
    {{ fairrank.compute_mean_score('base_score_sum', 'base_weight') }} as vote_weight_score,
    is_listed,
    {{ fairrank.compute_mean_score('calibrated_score_sum', 'vote_count') }} as calibrated_score
from scored_items
