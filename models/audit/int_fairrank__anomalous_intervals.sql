{{ config(enabled=fairrank.is_audit_enabled()) }}

-- An interval is a range of days, or of activity levels. A hit is a vote whose score is in the band.

with

bands as (select * from {{ ref('fairrank', 'int_fairrank__score_bands') }}),

kinds as (
    {% for kind in ['burst', 'cohort', 'lookalike'] -%}
        select
            '{{ kind }}' as kind,
            {{ loop.index0 }} as kind_index
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

items as (
    select
        item_key,
        row_number() over (order by item_key) as item_index
    from {{ ref('fairrank', 'int_fairrank__voted_items') }}
    where row_count >= 3
),

votes as (
    select * from {{ ref('fairrank', 'int_fairrank__vote_features') }}
    where merged_vote_count > 0
),

-- A series is an item's votes, ordered by one feature. Integers sort several times faster than ids and names.
series as (
    select
        items.item_index * 3 + kinds.kind_index as series_id,
        items.item_key,
        kinds.kind
    from items
    cross join kinds
),

observations as (
    select
        items.item_index * 3 + kinds.kind_index as series_id,
        kinds.kind_index,
        {{ fairrank.get_feature_value('kinds.kind') }} as feature_value,
        votes.scale_id,
        votes.merged_score,
        votes.merged_vote_count
    from votes
    left join items on votes.item_key = items.item_key
    cross join kinds
),

site_distribution as (
    select
        kind_index,
        feature_value,
        count(*) as vote_count,
        sum(count(*)) over (partition by kind_index order by feature_value) as cumulative_count,
        sum(count(*)) over (partition by kind_index) as total_count
    from observations
    where feature_value is not null
    group by kind_index, feature_value
),

series_distribution as (
    select
        series_id,
        kind_index,
        feature_value,
        sum(count(feature_value)) over (partition by series_id order by feature_value) - count(feature_value) as preceding_count,
        sum(count(feature_value)) over (partition by series_id order by feature_value) as cumulative_count,
        sum(sum(merged_vote_count)) over (partition by series_id) as item_vote_count
    from observations
    where series_id is not null
    group by series_id, kind_index, feature_value
),

hit_distribution as (
    select
        observations.series_id,
        bands.band_index,
        observations.feature_value,
        cast(sum(observations.merged_vote_count) as bigint) as point_hit_count,
        cast(sum(sum(observations.merged_vote_count)) over (partition by observations.series_id, bands.band_index) as bigint)
            as item_hit_count,
        cast(sum(count(observations.feature_value)) over (partition by observations.series_id, bands.band_index) as bigint)
            as series_hit_count
    from observations
    inner join bands on observations.scale_id = bands.scale_id and observations.merged_score between bands.min_score and bands.max_score
    where observations.series_id is not null
    group by observations.series_id, bands.band_index, observations.feature_value
),

endpoints as (
    select
        hits.*,
        cast(series_counts.preceding_count as bigint) as preceding_count,
        cast(series_counts.cumulative_count as bigint) as cumulative_count,
        cast(series_counts.item_vote_count as bigint) as item_vote_count,
        {{ fairrank.safe_divide('site.cumulative_count - site.vote_count', 'site.total_count') }} as preceding_share,
        {{ fairrank.safe_divide('site.cumulative_count', 'site.total_count') }} as cumulative_share
    from hit_distribution as hits
    inner join series_distribution as series_counts
        on hits.series_id = series_counts.series_id and hits.feature_value = series_counts.feature_value
    inner join site_distribution as site on series_counts.kind_index = site.kind_index and series_counts.feature_value = site.feature_value
    where hits.series_hit_count >= 3
),

-- An interval starts and ends at a hit, and is at most 2, 8 or 32 values wide.
intervals as (
    {% for width in (2, 8, 32) -%}
        {% set frame -%}
            (partition by series_id, band_index order by feature_value range between {{ width - 1 }} preceding and current row)
        {%- endset -%}
        select
            series_id,
            band_index,
            item_vote_count,
            item_hit_count,
            series_hit_count,
            first_value(feature_value) over {{ frame }} as start_value,
            feature_value as end_value,
            cast(sum(point_hit_count) over {{ frame }} as bigint) as hit_count,
            cumulative_count - first_value(preceding_count) over {{ frame }} as vote_count,
            cumulative_share - first_value(preceding_share) over {{ frame }} as expected_share
        from endpoints
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- Ten pseudo-votes at the site's hit rate give an item with few other votes a baseline.
baselines as (
    select
        intervals.*,
        intervals.item_vote_count - intervals.vote_count + 10 as other_vote_count,
        intervals.item_hit_count - intervals.hit_count + 10 * bands.site_share as other_hit_count
    from intervals
    inner join bands on intervals.band_index = bands.band_index
    where intervals.hit_count >= 3
),

-- Honest groups differ too, such as an item's earliest voters. So up to three times the baseline odds are no evidence.
tolerances as (
    select
        *,
        3 * other_hit_count / (other_vote_count - other_hit_count) as tolerated_odds
    from baselines
),

excess_intervals as (
    select
        *,
        other_vote_count * tolerated_odds / (1 + tolerated_odds) as tolerated_hit_count,
        -- The interval's other votes bound its honest hits. Adding hits can't raise that bound.
        hit_count - cast(floor((vote_count - hit_count) * tolerated_odds) as bigint) as excess_hit_count
    from tolerances
    where hit_count > (vote_count - hit_count) * tolerated_odds
),

test_statistics as (
    select
        *,
        {{ fairrank.compute_rate_difference_evidence('hit_count', 'vote_count', 'tolerated_hit_count', 'other_vote_count') }}
            as score_evidence,
        {{ fairrank.compute_excess_rate_evidence('hit_count', 'series_hit_count', 'expected_share') }} as density_evidence
    from excess_intervals
    -- A few votes among many hundreds have no material effect.
    where excess_hit_count >= 3 and (excess_hit_count >= 20 or excess_hit_count * 50 >= item_vote_count)
),

-- Every release causes a spike, so density only adds to the score evidence. The best of many intervals reaches 4 by chance.
-- Evidence is an integer in thousandths, so that its sums are the same on every engine.
scored_intervals as (
    select
        *,
        cast(floor(1000 * (score_evidence + least(density_evidence, 2 * score_evidence, 8) - 4)) as bigint) as evidence
    from test_statistics
),

ranked_intervals as (
    select
        *,
        row_number() over (partition by series_id, band_index order by evidence desc, vote_count asc, end_value asc, start_value desc)
            as evidence_rank
    from scored_intervals
    where evidence > 0
)

select
    series.item_key,
    series.kind,
    ranked_intervals.band_index,
    ranked_intervals.start_value,
    ranked_intervals.end_value,
    ranked_intervals.excess_hit_count,
    ranked_intervals.evidence
from ranked_intervals
inner join series on ranked_intervals.series_id = series.series_id
where ranked_intervals.evidence_rank = 1
