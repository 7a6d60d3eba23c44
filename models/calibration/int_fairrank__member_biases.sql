{{ config(enabled=fairrank.get_setting('calibrate_members')) }}

-- Fits deviation = item effect + member bias by two iterations of alternating means, starting from no bias.
-- More would mistake the quality of a group of items for the bias of the members who vote only on those.

with

{% for iteration in [1, 2] -%}
    item_effects_{{ iteration }} as (
        select
            votes.item_key,
            {{ fairrank.compute_shrunk_mean(
                'votes.deviation_units' if loop.first else 'votes.deviation_units - coalesce(biases.bias_units, 0)', prior_votes=1
            ) }} as effect_units
        from (select * from {{ ref('fairrank', 'int_fairrank__score_deviations') }}) as votes
        {{ 'left join member_biases_1 as biases on votes.member_key = biases.member_key' if not loop.first }}
        group by votes.item_key
    ),

    member_biases_{{ iteration }} as (
        select
            votes.member_key,
            {{ fairrank.compute_shrunk_mean('votes.deviation_units - effects.effect_units', prior_votes=2) }} as bias_units
        from (select * from {{ ref('fairrank', 'int_fairrank__score_deviations') }}) as votes
        inner join item_effects_{{ iteration }} as effects on votes.item_key = effects.item_key
        where votes.member_key is not null
        group by votes.member_key
    ){{ ',' if not loop.last }}
{% endfor %}

select * from member_biases_2
