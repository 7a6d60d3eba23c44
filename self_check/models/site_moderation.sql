-- Each row serves as an excluded range, a ban and a dismissed alert.
select
    '4' as item_id,
    '2025-01-01' as starts_at,
    '2025-03-01T00:00Z' as ends_at,
    'bought' as reason,
    'm23' as member_id,
    '2025-05-30' as dismissed_at
union all
select '17', '2020-01-01', '2020-02-01', 'bought', 'm99', '2025-05-30'
