{{ config(enabled=fairrank.is_group_enabled('history'), materialized='ephemeral') }}

{% set rank_by = fairrank.get_setting('rank_by') %}

with

-- Each is read once, because PostgreSQL has no statistics on a CTE that is read twice.
priors as (select * from {{ ref('fairrank', 'int_fairrank__collection_priors') }}),

previous_scales as (select * from {{ ref('fairrank', 'int_fairrank__collection_priors') }}),

site as (
    select * from {{ ref('fairrank', 'int_fairrank__collection_priors') }}
    where collection_id is null
),

moves as (select * from {{ ref('fairrank', 'int_fairrank__list_moves') }}),

entries as (
    select
        moves.*,
        priors.rating_floor,
        {{ fairrank.select_by_list('moves.' ~ rank_by, 'moves.site_' ~ rank_by) }} as ranked_rating,
        {{ fairrank.select_by_list('moves.previous_' ~ rank_by, 'moves.previous_site_' ~ rank_by) }} as previous_ranked_rating,
        {{ fairrank.select_by_list('moves.rating - moves.previous_rating', 'moves.site_rating - moves.previous_site_rating') }}
            as rating_change,
        {{ fairrank.select_by_list(
            'moves.rating', fairrank.from_site_scale('moves.site_rating', 'priors.scale_factor', 'priors.scale_offset')
        ) }} as unscaled_rating,
        {{ fairrank.select_by_list(1, 'priors.scale_factor') }} as scale_factor,
        moves.previous_effective_votes + {{ fairrank.select_by_list('priors.method_prior_votes', 'site.method_prior_votes') }}
            as total_weight,
        priors.scale_factor <> coalesce(previous_scales.scale_factor, 1) or priors.scale_offset <> coalesce(previous_scales.scale_offset, 0)
            as has_other_scale,
        moves.vote_count <> moves.previous_vote_count or moves.average_score <> moves.previous_average_score as has_other_votes
    from moves
    inner join priors on moves.collection_id = priors.collection_id
    left join previous_scales on moves.previous_collection_id = previous_scales.collection_id
    cross join site
),

-- evidence_effect is the rating less the one that the previous votes and weights would get under today's prior.
-- added_effect is the exact part of it that is due to votes cast since then.
-- earlier_effect estimates the part due to earlier or undated votes that were added or removed, as if each were a full vote.
changes as (
    select
        *,
        {{ fairrank.compute_vote_effect('method_score', 'effective_votes') }}
        - {{ fairrank.compute_vote_effect('previous_method_score', 'previous_effective_votes') }} as evidence_effect,
        {{ fairrank.compute_vote_effect('added_method_score', 'added_effective_votes') }} as added_effect,
        {{ fairrank.compute_vote_effect('average_score', 'vote_count') }}
        - {{ fairrank.compute_vote_effect('previous_average_score', 'previous_vote_count') }}
        - {{ fairrank.compute_vote_effect('added_average_score', 'added_vote_count') }} as earlier_effect,
        ranked_rating - previous_ranked_rating - rating_change as margin_effect,
        case
            when
                (item_time > previous_item_time and coalesce(updated_at, created_at) is not null)
                or (previous_collection_id is null and updated_at > previous_as_of)
                then log_discount - {{ fairrank.compute_item_log_discount(
                    'collection_id', 'coalesce(previous_item_time, created_at, previous_as_of)', 'as_of'
                ) }}
            else 0
        end as edit_gain,
        {{ fairrank.compute_sort_value('ranked_rating', 'owner_factor', 'log_discount') }} as sort_value,
        {{ fairrank.compute_sort_value('previous_ranked_rating', 'previous_owner_factor', 'previous_log_discount') }}
            as previous_sort_value,
        -- The change in sort_value for each point of rating.
        coalesce({{ fairrank.select_by_list(1, 1, '2 / nullif(ranked_rating + previous_ranked_rating - 2 * rating_floor, 0)') }}, 0)
            as slope
    from entries
)

-- The change in sort_value, by cause. Of evidence_effect, the votes get as much as they can account for, and the weights the rest.
select
    *,
    case
        when vote_count = 0 or previous_vote_count = 0 then evidence_effect
        when evidence_effect > added_effect then least(added_effect + greatest(earlier_effect, 0), evidence_effect)
        else greatest(added_effect + least(earlier_effect, 0), evidence_effect)
    end * slope as score_effect,
    (rating_change - evidence_effect) * slope as prior_effect,
    {{ fairrank.select_by_list(0, 0, 'edit_gain') }} as edit_effect,
    {{ fairrank.select_by_list(0, 0, 'log_discount - previous_log_discount - edit_gain') }} as age_effect,
    {{ fairrank.select_by_list(
        0, 0, '2 * (owner_factor - previous_owner_factor) / nullif(owner_factor + previous_owner_factor, 0)'
    ) }} as owner_effect
from changes
