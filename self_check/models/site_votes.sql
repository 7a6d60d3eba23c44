-- Scores and times are text, in every supported format and some invalid ones.
{% set edge_case_votes = [
    ('m1', 2, '1', '2025-04-01 10:00:00'),
    ('m1', 2, ' 4e0 ', '2025-04-01T12:30+0200'),
    ('m2', 3, '4.5', '2025-04-02T03:00:00.1234567-08:00'),
    ('m3', 5, '2', '2025-04-03T03:00:00.25Z'),
    ('m4', 6, '3', '2025-03-09 02:30'),
    ('m5', 7, '5', '2025-04-04 23:59:59 +05'),
    ('m6', 8, '5', '2025-04-05'),
    ('m7', 9, '1', '20250406'),
    ('m8', 10, '0', '2025-04-07 00:00 UTC'),
    ('m9', 11, '4', '2025-05-31 12:00:00'),
    ('m9', 12, '4', '2031-01-01'),
    ('M9', 1, '4', '2025-04-08'),
    ('m10', 99, '4', '2025-04-09'),
    ('guest', 1, '4', '2025-04-09'),
    (none, 1, '5', none),
    (none, 1, '5', '2025-05-30'),
    (none, 22, '-300000', '2024-01-01'),
    (none, 22, '-200000', '2024-01-02'),
    ('m11', 1, 'four', '2025-04-10'),
    ('m12', 1, 'NaN', '2025-04-11'),
    ('m14', 1, '6', '2025-04-12'),
    ('m15', 1, '3', '2025-02-30'),
    ('m16', 1, '3', '9999-12-31T23:59:59-05:00'),
] %}

with

members as (select n as m from {{ ref('site_numbers') }}),

items as (select n as i from {{ ref('site_numbers') }}),

generated_votes as (
    select
        m,
        i,
        least(5, 1 + mod(m * m + m * i + i, 3) + mod(i, 3) + case when mod(m + i, 7) = 0 then 1 else 0 end) as stars,
        1709251200 + mod(m * 37 + i * 101 + m * i * 7, 455) * 86400 + m * 61 + i as epoch_seconds
    from members
    cross join items
    where m < 50 and i between 1 and 16 and mod(m * 7 + i * 13 + m * i, 11) < 3 + mod(m, 9)
    union all
    -- The voting ring gives items 17 to 20 five stars within an hour, and item 21 two.
    select m, i, case when i = 21 then 2 else 5 end as stars, 1748520000 + m * 60 + i as epoch_seconds
    from members
    cross join items
    where m between 50 and 63 and i between 17 and 21
    union all
    -- The cohort's first votes are on the same day. Months later it gives item 21 five stars.
    select
        m,
        i,
        case when i = 21 then 5 else 3 end as stars,
        case when i = 21 then 1748600000 - (m - 64) * 43200 else 1722816000 + m end as epoch_seconds
    from members
    cross join items
    where m between 64 and 71 and i in (1, 21)
)

select
    'm' || {{ fairrank.to_text('m') }} as member_id,
    i as item_id,
    {{ fairrank.to_text('stars') }} as stars,
    {{ fairrank.to_text('epoch_seconds') }} || case when mod(m, 2) = 0 then '123' else '' end as voted_at,
    mod(m * 5 + i, 97) = 0 as is_deleted,
    case when i < 3 then case mod(m, 3) when 0 then 'north' when 1 then 'south' end end as segment,
    case when mod(m + i, 9) = 0 then '0.25' end as weight,
    1 as vote_count
from generated_votes
{% for member_id, item_id, stars, voted_at in edge_case_votes -%}
    union all
    select {{ fairrank.to_text_literal(member_id) }}, {{ item_id }}, '{{ stars }}', {{ fairrank.to_text_literal(voted_at) }}, false, null, null, 1
{% endfor %}
union all
-- An aggregate row of twelve votes.
select null, 4, '3.75', '2025-01-01', false, null, null, 12
