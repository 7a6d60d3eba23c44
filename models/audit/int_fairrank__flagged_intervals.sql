{{ config(enabled=fairrank.is_audit_enabled()) }}

{% set evidence_threshold = 11000 %}

with

votes as (select * from {{ ref('fairrank', 'int_fairrank__vote_features') }}),

intervals as (
    select
        anomalous_intervals.*,
        bands.direction,
        bands.min_score,
        bands.max_score
    from (select * from {{ ref('fairrank', 'int_fairrank__anomalous_intervals') }}) as anomalous_intervals
    inner join (select * from {{ ref('fairrank', 'int_fairrank__score_bands') }}) as bands
        on anomalous_intervals.band_index = bands.band_index
),

interval_hits as (
    select distinct
        intervals.item_key,
        intervals.band_index,
        intervals.kind,
        intervals.evidence,
        votes.vote_day,
        votes.signup_day,
        votes.activity_level
    from votes
    inner join intervals on votes.item_key = intervals.item_key
    where {{ fairrank.is_hit_in_interval() }}
),

-- The evidence of several intervals is summed where they contain the same votes.
combined_evidence as (
    select
        item_key,
        band_index,
        sum(evidence) as item_evidence
    from interval_hits
    group by item_key, band_index, vote_day, signup_day, activity_level
),

-- Next to many fake low votes, the honest ones look anomalously high. So only an item's strongest band is kept.
ranked_bands as (
    select
        *,
        row_number() over (partition by item_key order by item_evidence desc, band_index asc) as evidence_rank
    from combined_evidence
    where item_evidence >= {{ evidence_threshold }}
)

select
    intervals.*,
    cast(ranked_bands.item_evidence as bigint) as item_evidence,
    {{ fairrank.safe_divide('ranked_bands.item_evidence', evidence_threshold) }} as strength,
    first_value(intervals.excess_hit_count) over (
        partition by intervals.item_key order by intervals.evidence desc, intervals.excess_hit_count asc
    ) as max_suspect_count
from intervals
inner join ranked_bands on intervals.item_key = ranked_bands.item_key and intervals.band_index = ranked_bands.band_index
where ranked_bands.evidence_rank = 1
