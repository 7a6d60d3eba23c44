{{ config(enabled=fairrank.is_audit_enabled()) }}

with

votes as (select * from {{ ref('fairrank', 'int_fairrank__vote_features') }}),

intervals as (select * from {{ ref('fairrank', 'int_fairrank__flagged_intervals') }}),

flagged_items as (
    select distinct
        item_key,
        direction,
        item_evidence,
        max_suspect_count
    from intervals
),

scored_votes as (
    select
        votes.*,
        flagged_items.item_evidence,
        flagged_items.max_suspect_count,
        case flagged_items.direction when 'up' then votes.merged_score else -votes.merged_score end as directed_score,
        coalesce(burst.evidence, 0) + coalesce(cohort.evidence, 0) + coalesce(lookalike.evidence, 0) as evidence
    from votes
    inner join flagged_items on votes.item_key = flagged_items.item_key
    {% for kind in ('burst', 'cohort', 'lookalike') -%}
        left join intervals as {{ kind }}
            on votes.item_key = {{ kind }}.item_key and {{ kind }}.kind = '{{ kind }}' and {{ fairrank.is_hit_in_interval(
                kind ~ '.kind', kind ~ '.start_value', kind ~ '.end_value', kind ~ '.min_score', kind ~ '.max_score'
            ) }}
    {% endfor %}
),

grouped_votes as (
    select
        *,
        count(*) over (partition by item_key, evidence, {{ fairrank.to_score_units('merged_score') }}) as similar_vote_count,
        -- Anonymous votes can be identical, and must still get distinct ranks.
        case
            when member_key is null then row_number() over (
                partition by item_key
                order by voted_at desc nulls last, {{ fairrank.collate_binary(fairrank.to_text('vote_key')) }} asc nulls first
            )
        end as anonymous_index
    from scored_votes
)

-- The expected number of hits are not suspect, nor are votes with little of the evidence.
-- Otherwise an attacker could vote like an item's honest supporters, and have all their votes held.
select
    *,
    evidence * 3 >= item_evidence * 2
    and dense_rank() over (
        partition by item_key
        order by
            evidence desc,
            similar_vote_count desc,
            directed_score desc,
            joined_at desc nulls first,
            {{ fairrank.collate_binary(fairrank.to_text('member_key')) }} asc nulls first,
            anonymous_index asc nulls first
    ) <= max_suspect_count as is_suspect
from grouped_votes
