{{ config(enabled=fairrank.is_audit_enabled() or fairrank.has_input('dismissed_alerts')) }}

-- depends_on: {{ ref('fairrank', 'int_fairrank__build_parameters') }}

{% set dismissals = fairrank.open_input('dismissed_alerts') %}
{% set dismissed_at = fairrank.read_timestamp(dismissals, 'dismissed_at') %}
{% set kind = fairrank.read_text(dismissals, 'kind') %}
{% set valid_kind %}case when lower({{ kind }}) in ('newcomers', 'burst', 'cohort', 'lookalike') then 1 end{% endset %}

with

typed_dismissals as (
    select
        {{ fairrank.read_id(dismissals, 'item_id') }} as item_id,
        lower({{ kind }}) as kind,
        {{ dismissed_at }} as dismissed_at,
        {{ fairrank.build_invalid_value_columns(dismissals, {'dismissed_at': dismissed_at, 'kind': valid_kind}) }}
    from {{ dismissals.relation }} as input_rows
)

select
    item_id,
    kind,
    dismissed_at,
    coalesce(invalid_role, case when dismissed_at is null then 'dismissed_at' end) as invalid_role,
    invalid_value,
    1 as row_count
from typed_dismissals
