{% do fairrank.protect_published_relation() %}

{# Calibration lowers a score by up to the largest bias. #}
{% set largest_bias -%}
    {% if fairrank.get_setting('calibrate_members') -%}
        (select greatest(coalesce(max(bias_units), 0), 0) / 1e9 from {{ ref('fairrank', 'int_fairrank__member_biases') }})
    {%- else %}0{% endif %}
{%- endset %}

with

group_priors as (
    select * from {{ ref('fairrank', 'int_fairrank__group_priors') }}
    where entity_type = 'item' and segment is null
),

scales as (
    select * from group_priors
    where is_chosen_method
),

-- A collection without votes falls back to the site's prior.
priors as (
    select
        collections.collection_id,
        collections.is_guarded,
        collections.is_chosen_method,
        collections.entity_count as item_count,
        collections.vote_count,
        coalesce(
            collections.prior_mean,
            {{ fairrank.from_site_scale('site.prior_mean', 'collections.scale_factor', 'collections.scale_offset') }}
        ) as prior_mean,
        case when collections.vote_count > 0 or collections.has_fixed_prior_votes then collections.prior_votes else site.prior_votes end
            as prior_votes
    from group_priors as collections
    inner join group_priors as site on collections.is_guarded = site.is_guarded
    where site.collection_id is null
),

pivoted_priors as (
    select
        collection_id,
        item_count,
        vote_count,
        max(case when not is_guarded then prior_mean end) as prior_mean,
        max(case when not is_guarded then prior_votes end) as prior_votes,
        max(case when is_guarded then prior_mean end) as guarded_prior_mean,
        max(case when is_guarded then prior_votes end) as guarded_prior_votes,
        max(case when is_chosen_method then prior_mean end) as method_prior_mean,
        max(case when is_chosen_method then prior_votes end) as method_prior_votes
    from priors
    group by collection_id, item_count, vote_count
),

-- An item is in the scope of its collection and, rescaled, in that of the site, which has a null id.
scopes as (
    select
        collection_id as item_collection_id,
        collection_id,
        {{ fairrank.to_double_literal(1) }} as scale_factor,
        {{ fairrank.to_double_literal(0) }} as scale_offset
    from scales
    union all
    select
        collection_id as item_collection_id,
        {{ fairrank.to_text('null') }} as collection_id,
        scale_factor,
        scale_offset
    from scales
),

voted_items as (
    select
        scopes.collection_id,
        items.vote_count,
        {{ fairrank.to_site_scale(fairrank.compute_mean_score('items.score_sum', 'items.vote_count')) }} as average_score,
        {{ fairrank.compute_squared_deviations('items.square_sum', 'items.score_sum', 'items.vote_count') }}
        * scopes.scale_factor * scopes.scale_factor as squared_deviations
    from (select * from {{ ref('fairrank', 'int_fairrank__item_totals') }}) as items
    inner join scopes on items.collection_id = scopes.item_collection_id
    where items.segment is null and items.vote_count > 0
),

moments as (
    select
        collection_id,
        count(*) as item_count,
        sum(vote_count - 1) as degrees_of_freedom,
        {{ fairrank.sum_fixed_point('squared_deviations') }} as squared_deviations,
        {{ fairrank.sum_fixed_point('average_score') }} as average_sum,
        {{ fairrank.sum_fixed_point('average_score * average_score') }} as squared_average_sum,
        {{ fairrank.sum_fixed_point(fairrank.safe_divide(1, 'vote_count')) }} as inverse_count_sum
    from voted_items
    group by collection_id
),

-- A collection without votes uses the site's moments too, which are on the site's scale.
scaled_priors as (
    select
        pivoted_priors.*,
        scales.scale_min,
        scales.scale_max,
        scales.lowest_score,
        scales.scale_factor,
        scales.scale_offset,
        case when pivoted_priors.vote_count > 0 then coalesce(pivoted_priors.collection_id, '') else '' end as moments_id,
        case when pivoted_priors.vote_count > 0 then 1 else scales.scale_factor end as moments_scale_factor,
        case
            when pivoted_priors.vote_count > 0 then pivoted_priors.method_prior_mean
            else {{ fairrank.to_site_scale('pivoted_priors.method_prior_mean') }}
        end as moments_center
    from pivoted_priors
    inner join scales on coalesce(pivoted_priors.collection_id, '') = coalesce(scales.collection_id, '')
),

dispersion as (
    select
        priors.*,
        coalesce(priors.scale_max - priors.scale_min, 0) as scale_width,
        coalesce(moments.item_count, 0) as voted_item_count,
        coalesce(moments.inverse_count_sum, 0) as inverse_count_sum,
        coalesce(moments.degrees_of_freedom, 0) as degrees_of_freedom,
        greatest(coalesce(moments.squared_deviations, 0), 0) / power(priors.moments_scale_factor, 2) as squared_deviations,
        coalesce(
            moments.squared_average_sum - priors.moments_center * (2 * moments.average_sum - moments.item_count * priors.moments_center), 0
        ) / power(priors.moments_scale_factor, 2) as squared_distances
    from scaled_priors as priors
    left join moments on priors.moments_id = coalesce(moments.collection_id, '')
),

vote_variances as (
    select
        *,
        {{ fairrank.compute_vote_variance('squared_deviations', 'degrees_of_freedom', 'scale_width') }} as vote_variance
    from dispersion
)

select
    collection_id,
    item_count,
    vote_count,
    prior_mean,
    prior_votes,
    guarded_prior_mean,
    guarded_prior_votes,
    method_prior_mean,
    method_prior_votes,
    vote_variance,
    {{ fairrank.compute_item_variance('squared_distances', 'vote_variance * inverse_count_sum', 'voted_item_count', 'scale_width') }}
        as item_variance,
    {{ fairrank.compute_rating_floor(
        'lowest_score - ' ~ largest_bias ~ ' / scale_factor', fairrank.round_half_up('method_prior_mean', 12)
    ) }} as rating_floor,
    scale_min,
    scale_max,
    lowest_score,
    scale_factor,
    scale_offset
from vote_variances
