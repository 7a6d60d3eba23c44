{{ config(enabled=fairrank.is_group_enabled('audit')) }}
{% do fairrank.protect_published_relation() %}

-- depends_on: {{ ref('fairrank', 'int_fairrank__validated_build') }}

with

items as (
    select
        *,
        {{ fairrank.get_scale_id('collection_id') }} as scale_id
    from {{ ref('fairrank', 'int_fairrank__item_totals') }}
    where segment is null
),

scales as (
    select
        scale_id,
        {{ fairrank.compute_mean_score('sum(score_sum)', 'sum(vote_count)') }} as mean_score,
        {{ fairrank.compute_mean_score('sum(square_sum)', 'sum(vote_count)') }} as mean_square
    from items
    group by scale_id
),

{% if fairrank.has_input('dismissed_alerts') -%}
    dismissals as (select * from {{ ref('fairrank', 'int_fairrank__dismissals') }}),
{%- endif %}

newcomer_totals as (
    select
        item_id,
        newcomer_vote_count,
        newcomer_score_sum
    from items
    {% if fairrank.has_input('dismissed_alerts') -%}
        -- Only the items with a dismissal are summed again.
        where item_id not in (select dismissals.item_id from dismissals)
        union all
        select
            votes.item_id,
            cast(sum(votes.vote_count) as bigint) as newcomer_vote_count,
            {{ fairrank.sum_products('votes.vote_count', fairrank.to_score_units('votes.score')) }} as newcomer_score_sum
        from (select * from {{ ref('fairrank', 'int_fairrank__newcomer_votes') }}) as votes
        inner join dismissals on votes.item_id = dismissals.item_id
        group by votes.item_id
    {%- endif %}
),

group_averages as (
    select
        newcomers.*,
        items.vote_count,
        items.score_sum,
        items.vote_count - newcomers.newcomer_vote_count as other_vote_count,
        {{ fairrank.compute_mean_score('newcomers.newcomer_score_sum', 'newcomers.newcomer_vote_count') }} as newcomer_average,
        {{ fairrank.compute_mean_score('score_sum - newcomers.newcomer_score_sum', 'vote_count - newcomers.newcomer_vote_count') }}
            as other_average,
        scales.mean_score,
        -- The lower bound keeps rounding error from being significant on a site where all votes agree.
        sqrt(greatest(scales.mean_square - scales.mean_score * scales.mean_score, 1e-8)) as standard_deviation
    from newcomer_totals as newcomers
    inner join items on newcomers.item_id = items.item_id
    inner join scales on items.scale_id = scales.scale_id
    where newcomers.newcomer_vote_count >= 3
),

-- Five pseudo-votes at the site's mean give an item with few other votes a baseline.
newcomer_differences as (
    select
        *,
        newcomer_average - {{ fairrank.compute_bayesian_rating('other_average', 'other_vote_count', 'mean_score', 5) }} as difference
    from group_averages
),

{% if fairrank.is_audit_enabled() -%}
    -- Unlike the item totals, these include held votes.
    reviewed_totals as (
        select
            {{ fairrank.to_text('item_key') }} as item_id,
            sum(vote_count) as vote_count,
            {{ fairrank.sum_products('vote_count', fairrank.to_score_units('score')) }} as score_sum
        from {{ ref('fairrank', 'int_fairrank__reviewed_votes') }}
        group by item_key
    ),
{%- endif %}

detections as (
    select
        item_id,
        'newcomers' as kind,
        case when difference > 0 then 'up' else 'down' end as direction,
        {{ fairrank.compute_z_score('abs(difference)', 'standard_deviation', 'newcomer_vote_count', 'other_vote_count + 5') }} / 3
            as strength,
        newcomer_vote_count as suspect_votes,
        newcomer_score_sum as suspect_score_sum,
        vote_count as item_vote_count,
        score_sum as item_score_sum,
        {{ fairrank.to_timestamp_literal(none) }} as starts_at,
        {{ fairrank.to_timestamp_literal(none) }} as ends_at
    from newcomer_differences
    -- A minimum effect size: on a popular item, even a slight difference is many standard errors.
    where sign(difference) * (newcomer_average - coalesce(other_average, mean_score)) >= standard_deviation * 0.6
    {% if fairrank.is_audit_enabled() -%}
        union all
        select
            votes.item_id,
            votes.kind,
            votes.direction,
            max(votes.strength) as strength,
            count(*) as suspect_votes,
            {{ fairrank.sum_integers(fairrank.to_score_units('votes.score')) }} as suspect_score_sum,
            max(reviewed_totals.vote_count) as item_vote_count,
            max(reviewed_totals.score_sum) as item_score_sum,
            min(votes.voted_at) as starts_at,
            max(votes.voted_at) as ends_at
        from (select * from {{ ref('fairrank', 'int_fairrank__suspect_votes') }}) as votes
        inner join reviewed_totals on votes.item_id = reviewed_totals.item_id
        group by votes.item_id, votes.kind, votes.direction
    {%- endif %}
),

alerts as (
    select
        detections.*,
        -- Without an items input, an item whose votes are all held has no totals.
        coalesce(items.collection_id, 'default') as collection_id,
        items.title,
        cast(detections.item_vote_count - detections.suspect_votes as bigint) as other_votes,
        {{ fairrank.compute_mean_score('suspect_score_sum', 'suspect_votes') }} as suspect_average,
        {{ fairrank.compute_mean_score('item_score_sum - suspect_score_sum', 'item_vote_count - suspect_votes') }} as other_average,
        {{ fairrank.compute_mean_score('item_score_sum', 'item_vote_count') }} as average_score
    from detections
    left join items on detections.item_id = items.item_id
    where {{ fairrank.round_half_up('detections.strength', 6) }} >= 1
)

{% set other_average_text = fairrank.format_decimal(fairrank.round_half_up('other_average', 2), 2) %}

select
    {{ fairrank.to_id_type('item_id', 'item_id') }} as item_id,
    {{ fairrank.to_text('kind') }} as kind,
    collection_id,
    title,
    {{ fairrank.to_text('direction') }} as direction,
    {{ fairrank.round_half_up('strength', 6) }} as strength,
    cast(suspect_votes as bigint) as suspect_votes,
    suspect_average,
    other_votes,
    other_average,
    average_score - other_average as average_shift,
    starts_at,
    ends_at,
    {{ fairrank.to_text('suspect_votes') }}
    || case when kind = 'newcomers' then '' when direction = 'up' then ' high' else ' low' end
    || case suspect_votes when 1 then ' vote' else ' votes' end
    || case kind
        when 'newcomers' then ' by newcomers'
        when 'burst'
            then ' from ' || {{ fairrank.to_text('cast(starts_at as date)') }} || ' to ' || {{ fairrank.to_text('cast(ends_at as date)') }}
        when 'cohort' then ' by members who joined at about the same time'
        when 'lookalike' then ' by members who have about the same number of votes'
    end
    || case suspect_votes when 1 then ' is ' else ' average ' end
    || {{ fairrank.format_decimal(fairrank.round_half_up('suspect_average', 2), 2) }}
    || case other_votes
        when 0 then '; the item has no other vote.'
        when 1 then '; the only other vote is ' || {{ other_average_text }} || '.'
        else '; the other ' || {{ fairrank.to_text('other_votes') }} || ' average ' || {{ other_average_text }} || '.'
    end
    || case when {{ fairrank.get_setting('hold_suspect_votes') }} and kind <> 'newcomers' then ' The suspect votes are held.' else '' end
        as message
from alerts
