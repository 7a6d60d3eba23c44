{{ config(enabled=fairrank.has_input('vote_exclusions')) }}

-- depends_on: {{ ref('fairrank', 'int_fairrank__build_parameters') }}

{% set exclusions = fairrank.open_input('vote_exclusions') %}
{% set starts_at = fairrank.read_timestamp(exclusions, 'starts_at') %}
{% set ends_at = fairrank.read_timestamp(exclusions, 'ends_at') %}
{% set valid_ends_at %}case when {{ ends_at }} < {{ starts_at }} then null else {{ ends_at }} end{% endset %}

select
    {{ fairrank.read_id(exclusions, 'item_id') }} as item_id,
    {{ starts_at }} as starts_at,
    {{ ends_at }} as ends_at,
    {{ fairrank.read_text(exclusions, 'reason') }} as reason,
    {{ fairrank.build_invalid_value_columns(exclusions, {'starts_at': starts_at, 'ends_at': valid_ends_at}) }},
    1 as row_count
from {{ exclusions.relation }} as input_rows
