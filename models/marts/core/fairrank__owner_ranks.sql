{% do fairrank.protect_published_relation() %}

with

validated_build as (select * from {{ ref('fairrank', 'int_fairrank__validated_build') }}),

scales as (select * from {{ ref('fairrank', 'int_fairrank__collection_priors') }}),

items as (
    select * from {{ ref('fairrank', 'int_fairrank__item_totals') }}
    where segment is null and owner_id is not null
),

priors as (
    select * from {{ ref('fairrank', 'int_fairrank__group_priors') }}
    where entity_type = 'owner' and is_chosen_method
),

owners as (
    select
        items.owner_id,
        count(*) as item_count,
        cast(sum(items.vote_count) as bigint) as vote_count,
        sum({{ fairrank.rescale_score_sum('items.score_sum', 'items.vote_count') }}) as score_sum,
        sum(items.evidence_weight) as evidence_weight,
        sum(items.method_weight) as method_weight,
        sum({{ fairrank.rescale_score_sum('items.method_score_sum', 'items.method_weight') }}) as method_score_sum
    from items
    inner join scales on items.collection_id = scales.collection_id
    group by items.owner_id
),

rated_owners as (
    select
        {{ fairrank.to_id_type('owners.owner_id', 'owner_id') }} as owner_id,
        owners.item_count,
        owners.vote_count,
        {{ fairrank.compute_mean_score('owners.score_sum', 'owners.vote_count') }} as average_score,
        {{ fairrank.compute_rating_from_sums('owners.method_score_sum', 'owners.method_weight', 'owners.evidence_weight') }} as rating
    from owners
    cross join priors
    cross join validated_build
)

select
    *,
    {{ fairrank.compute_rank(
        order_by=fairrank.build_rank_order('rating', id='owner_id'),
        is_eligible='rating is not null and vote_count >= ' ~ fairrank.get_setting('min_votes')
    ) }} as owner_rank
from rated_owners
