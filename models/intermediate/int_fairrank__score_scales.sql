{{ config(materialized=fairrank.get_reused_materialization('ephemeral')) }}

{# The totals store the columns of the statistics, but calibrated totals depend on the scales. #}
{% set is_calibrated = fairrank.get_setting('calibrate_members') %}

with

collection_ranges as (
    select
        collection_id,
        min(min_score) as min_score,
        max(max_score) as max_score,
        {{ fairrank.get_collection_setting('min_score', 'collection_id', inherit=false) }} as declared_min,
        {{ fairrank.get_collection_setting('max_score', 'collection_id', inherit=false) }} as declared_max
    from {{ ref('fairrank', 'int_fairrank__item_statistics' if is_calibrated else 'int_fairrank__item_totals') }}
    group by collection_id
),

-- A rare score counts, but doesn't extend the site's scale.
collections as (
    select
        collection_ranges.*,
        {{ fairrank.clamp('min_score', 'common_min_score', 'common_max_score') }} as inferred_min,
        {{ fairrank.clamp('max_score', 'common_min_score', 'common_max_score') }} as inferred_max
    from collection_ranges
    left join (select * from {{ ref('fairrank', 'int_fairrank__vote_summary') }}) as vote_summary
        on collection_ranges.declared_min is null and collection_ranges.declared_max is null
),

{% set site_min = fairrank.to_double_literal(fairrank.get_setting('min_score')) %}
{% set site_max = fairrank.to_double_literal(fairrank.get_setting('max_score')) %}

-- A collection that declares its own scale doesn't affect the site's, unless every collection does.
site_range as (
    select
        coalesce({{ site_min }}, min(case when declared_min is null then min_score end), min(declared_min)) as site_lowest_score,
        coalesce(min(case when declared_min is null then inferred_min end), min(declared_min)) as inferred_min,
        coalesce({{ site_max }}, max(case when declared_max is null then inferred_max end), max(declared_max)) as site_max
    from collections
),

-- Where every score is 1, as with likes, the scale starts at 0.
site_scale as (
    select
        coalesce({{ site_min }}, case when inferred_min = 1 and site_max = 1 then 0 else inferred_min end) as site_min,
        site_max,
        site_lowest_score
    from site_range
),

scales as (
    select
        collections.collection_id,
        coalesce(collections.declared_min, site_scale.site_min) as scale_min,
        coalesce(collections.declared_max, site_scale.site_max) as scale_max,
        coalesce(collections.declared_min, site_scale.site_lowest_score) as lowest_score,
        site_scale.*
    from collections
    cross join site_scale
    union all
    select
        {{ fairrank.to_text('null') }} as collection_id,
        site_min as scale_min,
        site_max as scale_max,
        site_lowest_score as lowest_score,
        site_scale.*
    from site_scale
),

scale_factors as (
    select
        *,
        case when scale_max > scale_min and site_max > site_min then (site_max - site_min) / (scale_max - scale_min) end as scale_factor
    from scales
)

select
    collection_id,
    scale_min,
    scale_max,
    lowest_score,
    coalesce(scale_factor, 1) as scale_factor,
    coalesce(site_min - scale_min * scale_factor, 0) as scale_offset
from scale_factors
