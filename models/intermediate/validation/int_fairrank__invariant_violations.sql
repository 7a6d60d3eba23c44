{{ config(materialized='view', post_hook='{{ fairrank.assert_invariants() }}') }}
{% do fairrank.protect_published_relation() %}

with

validated_build as (select * from {{ fairrank.omit_current_database(ref('fairrank', 'int_fairrank__validated_build')) }}),

members as (select * from {{ fairrank.omit_current_database(ref('fairrank', 'fairrank__member_ratios')) }}),

scores as (select * from {{ fairrank.omit_current_database(ref('fairrank', 'fairrank__item_scores')) }}),

ratings as (select * from {{ fairrank.omit_current_database(ref('fairrank', 'fairrank__item_ratings')) }}),

priors as (select * from {{ fairrank.omit_current_database(ref('fairrank', 'fairrank__collection_averages')) }}),

member_totals as (
    select
        coalesce(sum(vote_count), 0) as member_vote_count,
        count(case when is_in_baseline then 1 end) as baseline_member_count,
        coalesce(sum(case when is_in_baseline then vote_ratio end), 0) as baseline_ratio_sum
    from (
        select
            members.*,
            case when validated_build.has_active_voter then members.is_active else members.vote_count > 0 end as is_in_baseline
        from members
        cross join validated_build
    ) as baseline_members
),

excluded_totals as (
    select coalesce(sum(votes), 0) as excluded_vote_count
    from {{ fairrank.omit_current_database(ref('fairrank', 'fairrank__excluded_votes')) }}
),

item_totals as (
    select coalesce(sum(vote_count), 0) as item_vote_count
    from {{ fairrank.omit_current_database(ref('fairrank', 'fairrank__item_scores')) }}
)

select
    'votes read equal votes counted plus votes excluded' as invariant,
    {{ fairrank.to_text('null') }} as item_id
from validated_build
cross join excluded_totals
where validated_build.votes_read <> validated_build.votes_counted + excluded_totals.excluded_vote_count

union all

select
    'item vote counts equal member vote counts plus anonymous votes' as invariant,
    {{ fairrank.to_text('null') }} as item_id
from item_totals
cross join member_totals
cross join validated_build
where item_totals.item_vote_count <> member_totals.member_vote_count + validated_build.anonymous_vote_count

union all

-- Anonymous voters are part of the mean, but have no row in the mart.
select
    'vote ratios average 1' as invariant,
    {{ fairrank.to_text('null') }} as item_id
from member_totals
cross join validated_build
where
    abs(
        (member_totals.baseline_ratio_sum + validated_build.baseline_anonymous_count / validated_build.mean_vote_count)
        / nullif(member_totals.baseline_member_count + validated_build.baseline_anonymous_count, 0) - 1
    ) > 1e-7

union all

select
    'a rating is within its interval, and between its score and its prior' as invariant,
    {{ fairrank.to_text('ratings.item_id') }} as item_id
from ratings
inner join scores on ratings.item_id = scores.item_id
inner join priors on scores.collection_id = priors.collection_id
where
    ratings.rating not between ratings.rating_low - 1e-6 and ratings.rating_high + 1e-6
    {%- for method in ['unweighted', 'weighted', 'guarded'] %}
        {%- set columns = fairrank.get_method_columns(method) %}
        {%- set prior_mean = fairrank.compute_item_prior_mean(columns.prior_mean, columns.owner_score, columns.owner_votes) %}
        or ratings.{{ method }}_rating not between
        least(scores.{{ columns.score }}, {{ prior_mean }}) - 1e-6
        and greatest(scores.{{ columns.score }}, {{ prior_mean }}) + 1e-6
        or (ratings.{{ method }}_rating is null and scores.{{ columns.votes }} > 0)
    {%- endfor %}
