{{ config(enabled=fairrank.is_group_enabled('history'), materialized='ephemeral') }}

{% set columns = fairrank.get_method_columns(fairrank.get_setting('method')) %}
{% set stored_columns = [
    'collection_id', 'vote_count', 'average_score', 'method_score', 'effective_votes', 'rating', 'rating_low', 'rating_rank',
    'site_rating', 'site_rating_low', 'site_rank', 'item_time', 'log_discount', 'owner_factor', 'discounted_rating', 'discounted_rank',
] %}

with

ranks as (select * from {{ ref('fairrank', 'fairrank__item_ranks') }}),

scores as (select * from {{ ref('fairrank', 'fairrank__item_scores') }}),

history as (
    select * from {{ ref('fairrank', 'fairrank__rank_history') }}
    where is_demo = {{ fairrank.is_demo_build() | lower }}
),

previous_ranking as (
    {{ fairrank.select_previous_as_of() }}
),

totals as (
    select * from {{ ref('fairrank', 'int_fairrank__item_totals') }}
    where segment is null
),

added_votes as (
    select
        added_votes.*,
        {{ fairrank.safe_divide('added_votes.weight_sum', 'totals.method_weight') }} as weight_share
    from (select * from {{ ref('fairrank', 'int_fairrank__added_votes') }}) as added_votes
    inner join totals on added_votes.item_id = totals.item_id
)

select
    ranks.*,
    scores.{{ columns.score }} as method_score,
    scores.{{ columns.votes }} as effective_votes,
    added_votes.added_vote_count,
    added_votes.added_average_score,
    scores.{{ columns.votes }} * added_votes.weight_share as added_effective_votes,
    {{ fairrank.compute_mean_score('added_votes.score_sum', 'added_votes.weight_sum') }} as added_method_score,
    {{ fairrank.compute_item_log_discount('ranks.collection_id', 'ranks.item_time', 'ranks.as_of') }} as log_discount,
    previous_ranking.as_of as previous_as_of,
    {%- for name in stored_columns %}
        history.{{ name }} as previous_{{ name }},
    {%- endfor %}
    coalesce(history.item_id is null and ranks.created_at > previous_ranking.as_of, false) as is_new
from ranks
inner join scores on ranks.item_id = scores.item_id
left join added_votes on {{ fairrank.to_text('ranks.item_id') }} = added_votes.item_id
cross join previous_ranking
left join history on {{ fairrank.to_text('ranks.item_id') }} = history.item_id and previous_ranking.as_of = history.as_of
where
    {{ fairrank.is_in_history_top('ranks.rating_rank', 'ranks.site_rank', 'ranks.discounted_rank') }}
    or history.item_id is not null
