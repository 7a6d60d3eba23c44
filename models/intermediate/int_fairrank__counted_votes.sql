{{ config(materialized='view') }}

{# PostgreSQL computes every column of a union, whether it is read or not. #}
{% set vote_columns = fairrank.list_vote_columns(is_excludable=fairrank.is_audit_enabled()) %}

with

votes as (select * from {{ ref('fairrank', 'int_fairrank__validated_votes') }}),

flagged_pairs as (select * from {{ ref('fairrank', 'int_fairrank__flagged_pairs') }}),

flagged_members as (
    select * from {{ ref('fairrank', 'int_fairrank__member_activity') }}
    where is_flagged
),

-- The complement of int_fairrank__classified_votes. As anti-joins, these filters would make DuckDB underestimate the rows
-- many times over, and then build the hash table of a later join from the votes.
unflagged_votes as (
    select votes.*
    from votes
    left join flagged_pairs on votes.pair_hash = flagged_pairs.pair_hash
    left join flagged_members on votes.member_key = flagged_members.member_key
    where case when votes.is_flagged then false else flagged_pairs.pair_hash is null and flagged_members.member_key is null end
)

select
    {{ vote_columns }},
    {% if 'segment' in fairrank.get_vote_roles() -%}
        -- The mean of one score, which is rounded like the means of the flagged rows.
        case when member_key is null then score else {{ fairrank.compute_mean_score(fairrank.to_score_units('score'), 1) }} end
            as merged_score,
    {%- else -%}
        score as merged_score,
    {%- endif %}
    weight as merged_weight,
    voted_at as merged_voted_at,
    vote_count as merged_vote_count
from unflagged_votes

union all

select
    {{ vote_columns }},
    merged_score,
    merged_weight,
    merged_voted_at,
    merged_vote_count
from {{ ref('fairrank', 'int_fairrank__classified_votes') }}
where exclusion_reason is null
