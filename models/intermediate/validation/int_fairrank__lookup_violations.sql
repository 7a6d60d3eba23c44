{{ config(materialized=fairrank.get_reused_materialization('ephemeral')) }}

with

lookup_rows as (
    {% for input_name, roles in fairrank.get_input_roles().items()
        if input_name in ('members', 'items') or (input_name != 'votes' and fairrank.has_input(input_name)) -%}
        select
            '{{ input_name }}' as input_name,
            '{{ roles.required[0] }}' as id_role,
            {{ roles.required[0] }} as id,
            {{ 'collection_id' if input_name == 'items' else fairrank.to_text('null') }} as collection_id,
            invalid_role,
            invalid_value,
            row_count
        from {{ ref('fairrank', 'stg_fairrank__' ~ input_name) }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

input_totals as (
    select
        input_name,
        sum(row_count) as total_count,
        sum(case when id is null or invalid_role is not null then row_count end) as invalid_count
    from lookup_rows
    group by input_name
),

invalid_rows as (
    select
        input_name,
        id_role as column_role,
        'missing_id' as template_id,
        id as invalid_value,
        row_count
    from lookup_rows
    where id is null
    union all
    select
        input_name,
        invalid_role as column_role,
        case when invalid_role in ('ends_at', 'response_rate', 'tag') then 'invalid_' || invalid_role else 'invalid_value' end
            as template_id,
        invalid_value,
        row_count
    from lookup_rows
    where invalid_role is not null
),

invalid_columns as (
    select
        invalid_rows.input_name,
        invalid_rows.column_role,
        invalid_rows.template_id,
        input_totals.total_count,
        sum(invalid_rows.row_count) as row_count,
        min(invalid_rows.invalid_value) as example,
        -- Read as null, the end of a range or the kind of a dismissal would cover more than the moderator intended,
        -- and a hidden item would be listed.
        invalid_rows.input_name in ('vote_exclusions', 'dismissed_alerts') or invalid_rows.column_role = 'is_listed'
        or sum(invalid_rows.row_count) = input_totals.total_count
        or {{ fairrank.exceeds_max_share('input_totals.invalid_count', 'input_totals.total_count', 'max_invalid_share') }} as is_error
    from invalid_rows
    inner join input_totals on invalid_rows.input_name = input_totals.input_name
    group by
        invalid_rows.input_name, invalid_rows.column_role, invalid_rows.template_id, input_totals.total_count, input_totals.invalid_count
),

duplicate_ids as (
    select
        input_name,
        id_role,
        id,
        min(coalesce(collection_id, '')) < max(coalesce(collection_id, '')) as has_several_collections,
        row_number() over (partition by input_name order by id) as id_rank
    from lookup_rows
    where input_name in ('members', 'items') and id is not null
    group by input_name, id_role, id
    having count(*) > 1
),

member_counts as (
    select
        count(case when is_listed and is_banned then 1 end) as banned_count,
        count(case when is_listed then 1 end) as listed_count,
        count(case when is_unknown then 1 end) as unknown_count
    from {{ ref('fairrank', 'int_fairrank__member_activity') }}
)

select {{ fairrank.build_violation_columns(
    'unreadable_rows', 'is_error', priority='case when is_error then 1 else 5 end', template_id='template_id',
    advice_id="case when not is_error then 'read_as_null' end", input_name='input_name', column_role='column_role',
    row_count='row_count', total_count='total_count', example='example'
) }}
from invalid_columns

union all

select {{ fairrank.build_violation_columns(
    'repeated_id', true, priority=0, input_name='input_name', column_role='id_role', example='id',
    advice_id="case when has_several_collections then 'several_collections' end"
) }}
from duplicate_ids
where id_rank = 1

union all

select {{ fairrank.build_violation_columns('only_bans', true, priority=0, input_name="'members'") }}
from member_counts
where banned_count > 0 and banned_count = listed_count and unknown_count > 0

-- A list may contain unknown ids. If it contains no others, its id column is probably the wrong one.
{% if fairrank.has_input('banned_members') -%}
    union all
    select {{ fairrank.build_violation_columns(
        'unknown_ids', false, template_id="'unknown_banned_members'", input_name="'banned_members'"
    ) }}
    from (
        select
            count(bans.member_id) as ban_count,
            count(members.member_key) as voter_count
        from (select * from {{ ref('fairrank', 'stg_fairrank__banned_members') }}) as bans
        left join (select * from {{ ref('fairrank', 'int_fairrank__member_activity') }}) as members on bans.member_id = members.member_id
    ) as ban_totals
    where ban_count > 0 and voter_count = 0
{% endif %}

{% for role, id_type in fairrank.get_setting('id_types').items() -%}
    union all
    select {{ fairrank.build_violation_columns(
        'id_type', true, input_name="'items'" if role == 'owner_id' else "'votes'", column_role="'" ~ role ~ "'",
        example='min(' ~ role ~ ')', other_example="'" ~ id_type ~ "'"
    ) }}
    from {{ ref('fairrank', 'int_fairrank__member_vote_counts' if role == 'member_id' else 'int_fairrank__item_totals') }}
    where {{ role }} is not null and {{ fairrank.to_id_type(role, role) }} is null
    having count(*) > 0
{% endfor %}
