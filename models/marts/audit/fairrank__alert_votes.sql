{{ config(enabled=fairrank.is_group_enabled('audit')) }}
{% do fairrank.protect_published_relation() %}

select
    alerts.item_id,
    alerts.kind,
    {{ fairrank.to_id_type('votes.member_id', 'member_id') }} as member_id,
    votes.score,
    votes.voted_at
from (select * from {{ ref('fairrank', 'int_fairrank__newcomer_votes') }}) as votes
inner join (select * from {{ ref('fairrank', 'fairrank__alerts') }}) as alerts on votes.item_id = {{ fairrank.to_text('alerts.item_id') }}
where alerts.kind = 'newcomers'
{% if fairrank.is_audit_enabled() -%}
    union all
    select
        {{ fairrank.to_id_type('item_id', 'item_id') }} as item_id,
        {{ fairrank.to_text('kind') }} as kind,
        {{ fairrank.to_id_type('member_id', 'member_id') }} as member_id,
        score,
        voted_at
    from {{ ref('fairrank', 'int_fairrank__suspect_votes') }}
{%- endif %}
