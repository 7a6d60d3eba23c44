{{ config(materialized=fairrank.get_reused_materialization('ephemeral')) }}

{# The counted votes are compared between builds with the same hash of the settings. Those removed here can't change them. #}
{% set settings = dict(fairrank.get_all_settings(), accept_purge=none, as_of=none) %}
{% for name in ['history_only', 'calibrate_members', 'id_types'] %}{% do settings.pop(name) %}{% endfor %}
{% set vote_roles = fairrank.get_vote_roles() %}

with

vote_summary as (select * from {{ ref('fairrank', 'int_fairrank__vote_summary') }}),

-- Every row that is unusable or has no score is classified, so these counts need no scan of the votes.
classified_totals as (
    select
        coalesce(sum(case when exclusion_reason = 'after_as_of' then vote_count end), 0) as later_vote_count,
        count(case when not is_usable then member_key end) as unusable_member_row_count,
        count(*) - count(raw_score) as blank_score_row_count
    from {{ ref('fairrank', 'int_fairrank__classified_votes') }}
),

metrics as (
    select
        'votes' as measure,
        rows_read as metric_value
    from vote_summary
    union all
    -- Votes after as-of count as counted here, so that ranking for an earlier time is not a truncation.
    select
        'counted' as measure,
        counted_vote_count + (select classified_totals.later_vote_count from classified_totals) as metric_value
    from {{ ref('fairrank', 'int_fairrank__weight_parameters') }}
    union all
    select
        'voted_items' as measure,
        count(item_key) as metric_value
    from {{ ref('fairrank', 'int_fairrank__voted_items') }}
    union all
    select
        'votes.member_id' as measure,
        coalesce(sum(usable_row_count), 0)
        + (select classified_totals.unusable_member_row_count from classified_totals) as metric_value
    from {{ ref('fairrank', 'int_fairrank__member_activity') }}
    union all
    select
        'votes.score' as measure,
        rows_read - (select classified_totals.blank_score_row_count from classified_totals) as metric_value
    from vote_summary
    where {{ 'score' in vote_roles }}
    union all
    -- The staged votes have no titles, so this counts items.
    select
        'votes.item_title' as measure,
        count(title) as metric_value
    from {{ ref('fairrank', 'stg_fairrank__items') }}
    where {{ 'item_title' in vote_roles }}

    {% set score_counts = ref('fairrank', 'int_fairrank__score_counts') -%}
    {% for role in fairrank.get_role_count_columns() -%}
        union all
        select
            'votes.{{ role }}' as measure,
            sum({{ role }}_row_count) as metric_value
        from {{ score_counts }}
    {% endfor %}

    {% for input_name, roles in fairrank.get_input_roles().items() if input_name != 'votes' and fairrank.has_input(input_name) -%}
        {% for role in [none] + roles.required[1:] + roles.optional -%}
            {#- Staging counts the roles whose staged value doesn't show whether the field was blank. -#}
            {% set has_count_column = role in ('is_banned', 'is_deleted', 'is_listed', 'response_rate') -%}
            union all
            select
                '{{ input_name }}{{ '.' ~ role if role }}' as measure,
                sum({{ role ~ '_' if has_count_column }}row_count) as metric_value
            from {{ ref('fairrank', 'stg_fairrank__' ~ input_name) }}
            {{ 'where ' ~ role ~ ' is not null' if role and not has_count_column }}
        {% endfor %}
    {% endfor %}
)

select
    {{ fairrank.to_text('measure') }} as measure,
    {{ fairrank.to_text("case measure when 'counted' then '" ~ local_md5(tojson(settings, sort_keys=true)) ~ "' else '' end") }}
        as source,  -- noqa: RF04
    cast(metric_value as bigint) as size  -- noqa: RF04
from metrics
where metric_value > 0 or measure = 'counted'
