{{ config(materialized=fairrank.get_derived_materialization(), tags=['fairrank_rediscount']) }}
{% do fairrank.protect_published_relation() %}

{% set method = fairrank.get_setting('method') %}
{% set columns = fairrank.get_method_columns(method) %}

with

ranks as (select * from {{ fairrank.omit_current_database(ref('fairrank', 'fairrank__item_ranks')) }}),

scores as (select * from {{ fairrank.omit_current_database(ref('fairrank', 'fairrank__item_scores')) }}),

priors as (select * from {{ fairrank.omit_current_database(ref('fairrank', 'int_fairrank__collection_priors')) }}),

items as (
    select
        ranks.*,
        ranks.{{ fairrank.get_setting('rank_by') }} as ranked_rating,
        scores.calibrated_score,
        scores.vote_weight_score,
        scores.unweighted_score,
        scores.{{ columns.score }} as method_score,
        scores.{{ columns.votes }} as effective_votes,
        priors.method_prior_votes as prior_votes,
        priors.method_prior_mean as collection_mean,
        {{ fairrank.compute_item_prior_mean('priors.method_prior_mean', columns.owner_score, columns.owner_votes) }} as prior_mean,
        priors.rating_floor,
        priors.scale_factor,
        priors.scale_offset,
        site.method_prior_votes as site_prior_votes,
        site.method_prior_mean as site_prior_mean
    from ranks
    inner join scores on ranks.item_id = scores.item_id
    inner join priors on ranks.collection_id = priors.collection_id
    cross join priors as site
    where site.collection_id is null
),

{% set collection_rating = fairrank.compute_bayesian_rating('method_score', 'effective_votes', 'collection_mean', 'prior_votes') %}
{% set site_rating = fairrank.compute_bayesian_rating(
    fairrank.to_site_scale('method_score'), 'effective_votes', 'site_prior_mean', 'site_prior_votes'
) %}

-- The score after each step, as a decimal, so that the differences sum exactly. An item without votes starts at its prior.
score_steps as (
    select
        *,
        {{ fairrank.to_decimal('coalesce(average_score, collection_mean)', 10) }} as starting_score,
        {{ fairrank.to_decimal('coalesce(calibrated_score, collection_mean)', 10) }} as after_calibration,
        {{ fairrank.to_decimal('coalesce(vote_weight_score, collection_mean)', 10) }} as after_vote_weight,
        {{ fairrank.to_decimal('coalesce(unweighted_score, collection_mean)', 10) }} as after_vote_age,
        {{ fairrank.to_decimal('coalesce(method_score, collection_mean)', 10) }} as after_weights,
        {{ fairrank.to_decimal(collection_rating, 10) }} as after_prior,
        {{ fairrank.to_decimal('rating', 10) }} as after_owner_prior,
        {{ fairrank.to_decimal('ranked_rating', 10) }} as after_uncertainty,
        {{ fairrank.to_decimal(fairrank.compute_discounted_rating('ranked_rating', 'owner_factor', 'rating_floor'), 10) }}
            as after_owner_activity,
        {{ fairrank.to_decimal('discounted_rating', 10) }} as after_discount,
        {{ fairrank.to_decimal('site_rating - ' ~ site_rating, 10) }} as site_owner_prior_effect
    from items
)

select
    item_id,
    collection_id,
    title,
    {{ fairrank.to_text(fairrank.to_text_literal(method)) }} as method,  -- noqa: RF04
    vote_count,
    average_score,
    effective_votes,
    prior_votes,
    prior_mean,
    {{ fairrank.safe_divide('prior_votes', 'effective_votes + prior_votes') }} as prior_share,
    case when item_time is not null then {{ fairrank.compute_age_days('item_time', 'as_of') }} end as age_days,
    owner_factor,
    discount_factor,
    rating_low,
    rating_high,
    rating_rank,
    discounted_rank,
    starting_score,
    {{ fairrank.to_decimal('after_vote_age - after_vote_weight', 10) }} as vote_age_effect,
    {{ fairrank.to_decimal('after_weights - after_vote_age', 10) }} as weight_effect,
    {{ fairrank.to_decimal('after_prior - after_weights', 10) }} as prior_effect,
    {{ fairrank.to_decimal('after_owner_prior - after_prior', 10) }} as owner_prior_effect,
    after_owner_prior as rating,
    {{ fairrank.to_decimal('after_uncertainty - after_owner_prior', 10) }} as uncertainty_effect,
    {{ fairrank.to_decimal('after_owner_activity - after_uncertainty', 10) }} as owner_activity_effect,
    {{ fairrank.to_decimal('after_discount - after_owner_activity', 10) }} as discount_effect,
    after_discount as discounted_rating,
    {{ fairrank.to_decimal('after_vote_weight - after_calibration', 10) }} as vote_weight_effect,
    scale_factor as site_stretch,
    scale_offset as site_shift,
    site_prior_votes,
    site_prior_mean,
    site_owner_prior_effect,
    {{ fairrank.to_decimal('after_calibration - starting_score', 10) }} as calibration_effect
from score_steps
