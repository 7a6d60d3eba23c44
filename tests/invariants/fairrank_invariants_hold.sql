-- Each row names an invariant that doesn't hold. `dbt show --select fairrank_invariants_hold` lists them.

{% set rating_invariants = 'int_fairrank__invariant_violations' %}
{% set rank_by = fairrank.get_setting('rank_by') %}

with

items as (
    select
        *,
        -- The discounted order is rounded in proportion to the height above the floor, which is f (r - d) / (1 - f).
        abs(discount_factor * ({{ rank_by }} - discounted_rating) / nullif(1 - discount_factor, 0)) as height
    from {{ ref('fairrank', 'fairrank__item_ranks') }}
),

tolerance as (select 2e-9 * (1 + coalesce(max(height), 0) + coalesce(max(abs({{ rank_by }})), 0)) as margin from items),

adjacent_ranks as (
    {% for rank_column, score_column, partition_by in [
        ('rating_rank', rank_by, 'partition by collection_id'),
        ('site_rank', 'site_' ~ rank_by, ''),
        ('discounted_rank', 'discounted_rating', 'partition by collection_id'),
        ('trending_rank', 'trending_score', 'partition by collection_id'),
        ('site_trending_rank', 'trending_score', ''),
    ] %}
        select
            '{{ rank_column }} is gapless and follows {{ score_column }}' as invariant,
            item_id,
            {{ score_column }} as score,
            {{ rank_column }} - coalesce(lag({{ rank_column }}) over ({{ partition_by }} order by {{ rank_column }}), 0) as rank_step,
            lag({{ score_column }}) over ({{ partition_by }} order by {{ rank_column }}) as previous_score
        from {{ ref('fairrank', 'fairrank__item_ranks') }}
        where {{ rank_column }} is not null
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    adjacent_ranks.invariant,
    {{ fairrank.to_text('adjacent_ranks.item_id') }} as item_id
from adjacent_ranks
cross join tolerance
where
    adjacent_ranks.rank_step <> 1
    or adjacent_ranks.score is null
    or adjacent_ranks.score > adjacent_ranks.previous_score + tolerance.margin + 2e-9 * abs(adjacent_ranks.score)

union all

select
    'discount_factor is between 0 and 1' as invariant,
    {{ fairrank.to_text('item_id') }} as item_id
from {{ ref('fairrank', 'fairrank__item_ranks') }}
where discount_factor is null or discount_factor not between 0 and 1

union all

select * from {{ fairrank.inline_if_missing(ref('fairrank', rating_invariants), rating_invariants) }}
