{{ config(indexes=fairrank.build_index_config(['item_id', 'score'])) }}
{% do fairrank.protect_published_relation() %}

with

-- The bin width is the smallest of ... 0.1, 0.5, 1, 5, 10 ... that divides the scale into at most 20 steps.
scales as (
    select
        collection_id,
        scale_max - scale_min as scale_width,
        power(10, ceil(ln(nullif(scale_max - scale_min, 0) / 20) / ln(10) - 1e-9)) as decimal_width
    from {{ ref('fairrank', 'int_fairrank__collection_priors') }}
),

items as (
    select
        voted_items.item_key,
        case when scales.scale_width / scales.decimal_width <= 10 + 1e-9 then scales.decimal_width / 2 else scales.decimal_width end
            as bin_width
    from (select * from {{ ref('fairrank', 'int_fairrank__voted_items') }}) as voted_items
    inner join scales on voted_items.collection_id = scales.collection_id
),

totals as (
    select
        item_key,
        count(*) as score_count,
        count(case when valid_score * 2 <> floor(valid_score * 2) then 1 end) as fraction_count
    from {{ ref('fairrank', 'int_fairrank__score_counts') }}
    where {{ 'vote_count' in fairrank.get_vote_roles() }} and valid_score is not null and vote_count > row_count
    group by item_key
),

-- A total is a bar of a histogram or an average. A bar has a whole or half score, and usually other bars beside it.
site as (select max(score_count) > 1 and max(fraction_count) = 0 as has_only_bars from totals),

averaged_items as (
    select totals.item_key
    from totals
    cross join site
    where totals.fraction_count > 0 or (totals.score_count = 1 and not site.has_only_bars)
),

binned_scores as (
    select
        scores.item_key,
        scores.vote_count,
        scores.input_vote_count,
        scores.score as exact_score,
        {{ fairrank.round_half_up(
            'coalesce(floor(scores.score / items.bin_width + 0.5 + 1e-9) * items.bin_width, scores.score)', 9
        ) }} as score
    from (select * from {{ ref('fairrank', 'int_fairrank__counted_scores') }}) as scores
    inner join items on scores.item_key = items.item_key
),

bins as (
    select
        item_key,
        score,
        cast(sum(vote_count) as bigint) as bin_vote_count,
        sum(input_vote_count) as input_vote_count,
        min(exact_score) as min_score,
        max(exact_score) as max_score
    from binned_scores
    group by item_key, score
),

item_counts as (
    select
        item_key,
        {{ fairrank.to_id_type(fairrank.to_text('item_key'), 'item_id') }} as item_id,
        sum(bin_vote_count) as item_vote_count,
        -- A member's votes in several segments count as one, their mean.
        sum(input_vote_count) > sum(bin_vote_count) as has_merged_votes
    from bins
    group by item_key
)

select
    item_counts.item_id,
    bins.score,
    bins.bin_vote_count as vote_count,
    {{ fairrank.safe_divide('bins.bin_vote_count', 'item_counts.item_vote_count') }} as share,  -- noqa: RF04
    bins.min_score,
    bins.max_score,
    item_counts.has_merged_votes or averaged_items.item_key is not null as has_averages
from bins
inner join item_counts on bins.item_key = item_counts.item_key
left join averaged_items on bins.item_key = averaged_items.item_key
