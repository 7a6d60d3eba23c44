{{ config(enabled=fairrank.is_group_enabled('history'), materialized='ephemeral') }}

{% set rank_by = fairrank.get_setting('rank_by') %}

with

effects as (select * from {{ ref('fairrank', 'int_fairrank__move_effects') }}),

ranks as (select * from {{ ref('fairrank', 'fairrank__item_ranks') }}),

lists as (select * from {{ ref('fairrank', 'int_fairrank__lists') }}),

list_ranks as (
    select
        ranks.item_id,
        ranks.item_time,
        ranks.owner_factor,
        lists.list_name,
        {{ fairrank.select_by_list('ranks.collection_id', "''") }} as scope_id,
        {{ fairrank.select_by_list('ranks.rating_rank', 'ranks.site_rank', 'ranks.discounted_rank') }} as list_rank,
        {{ fairrank.select_by_list('ranks.' ~ rank_by, 'ranks.site_' ~ rank_by) }} as ranked_rating
    from ranks
    cross join lists
),

-- The neighbor is the item that now stands halfway along the move. Age, the prior and owners' absence act on many items at once,
-- so their effects count only as far as they exceed the neighbor's.
shared_effects as (
    select
        effects.*,
        -- If the rating went the other way, no part of it is a cause.
        case when effects.direction * (effects.ranked_rating - effects.previous_ranked_rating) > 1e-9 then effects.direction else 0 end
            as rating_direction,
        {{ fairrank.compute_sort_value(
            'neighbors.ranked_rating', 'neighbors.owner_factor',
            fairrank.compute_item_log_discount('effects.collection_id', 'neighbors.item_time', 'effects.as_of'),
            'effects.list_name', 'effects.rating_floor'
        ) }} as neighbor_sort_value,
        coalesce(neighbor_effects.prior_effect, 0) as shared_prior_effect,
        coalesce(neighbor_effects.owner_effect, 0) as shared_owner_effect,
        coalesce(neighbor_effects.age_effect, case
            when effects.list_name = 'fresh'
                then {{ fairrank.compute_aging('effects.collection_id', 'neighbors.item_time', 'effects.previous_as_of', 'effects.as_of') }}
            else 0
        end) as shared_age_effect
    from effects
    left join list_ranks as neighbors
        on
            effects.list_name = neighbors.list_name and effects.scope_id = neighbors.scope_id
            and effects.list_rank + effects.direction * cast(ceil(abs(effects.previous_rank - effects.list_rank) / 2.0) as bigint)
            = neighbors.list_rank
    left join effects as neighbor_effects
        on
            neighbors.item_id = neighbor_effects.item_id and neighbors.list_name = neighbor_effects.list_name
            and neighbor_effects.previous_rank is not null and neighbor_effects.previous_effective_votes is not null
),

-- Each effect in the direction of the move. baseline_sort_value is the value that the item would have with the shared effects alone.
contributions as (
    select
        *,
        previous_sort_value + shared_prior_effect + shared_owner_effect + shared_age_effect as baseline_sort_value,
        rating_direction * (score_effect + case when has_other_votes then margin_effect * slope else 0 end) as votes_contribution,
        rating_direction * (evidence_effect * slope - score_effect) as weights_contribution,
        least(rating_direction * prior_effect, rating_direction * (prior_effect - shared_prior_effect)) as prior_contribution,
        rating_direction * case when has_other_votes then 0 else margin_effect * slope end as uncertainty_contribution,
        least(direction * coalesce(owner_effect, 0), direction * (coalesce(owner_effect, 0) - shared_owner_effect)) as owner_contribution,
        direction * edit_effect as edit_contribution,
        direction * (age_effect - shared_age_effect) as age_contribution
    from shared_effects
),

main_contributions as (
    select
        *,
        greatest(
            1e-10, votes_contribution, weights_contribution, prior_contribution, uncertainty_contribution,
            owner_contribution, edit_contribution, age_contribution
        ) as main_contribution
    from contributions
)

select
    item_id,
    list_name,
    previous_rank,
    {{ fairrank.to_text('nullif(case direction when -1 then passing_item_id when 1 then passed_item_id end, item_id)') }} as rival_id,
    case
        when previous_as_of is null or list_rank = previous_rank or coalesce(list_rank, stored_rank) is null then null
        when not is_listed then 'unlisted'
        when list_rank is null then 'unranked'
        when scope_id <> previous_scope_id and previous_collection_id is not null then 'collection'
        when is_new then 'new'
        when previous_collection_id is null and edit_effect > 0 then 'edit'
        when previous_collection_id is null then case when list_rank <= {{ fairrank.get_setting('history_top_n') }} then 'entered' end
        when previous_rank is null then 'ranked'
        -- An earlier release stored the previous ranking.
        when previous_effective_votes is null then null
        -- Without its own change, the item would still have passed the neighbor, or been passed by it.
        when neighbor_sort_value is null or direction * (baseline_sort_value - neighbor_sort_value) > 1e-9 then 'other_items'
        when direction * (sort_value - baseline_sort_value) < 1e-9 then 'other_items'
        else case main_contribution
            when votes_contribution then 'votes'
            when weights_contribution then 'weights'
            when prior_contribution then case when has_other_scale then 'collection' else 'prior' end
            when uncertainty_contribution then 'uncertainty'
            when owner_contribution then 'owner'
            when edit_contribution then 'edit'
            when age_contribution then 'age'
            else 'other_items'
        end
    end as cause
from main_contributions
