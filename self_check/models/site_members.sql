-- Members 0 to 49 are honest, 50 to 63 are a voting ring, and 64 to 71 a sign-up cohort. Logins have a time zone.
select
    'm' || {{ fairrank.to_text('n') }} as member_id,
    case
        when mod(n, 3) = 0 then cast('2025-05-30 01:30:00+05:30' as {{ fairrank.get_dialect().zoned_timestamp }})
        when mod(n, 3) = 1 then cast('2025-03-09 02:30:00+00:00' as {{ fairrank.get_dialect().zoned_timestamp }})
    end as last_login_at,
    case when n < 10 then {{ from_epoch_seconds('1600000000 + n * 9999999') }} end as joined_at,
    n = 13 as is_banned,
    {{ fairrank.safe_divide('mod(n * 3, 11)', 10) }} as response_rate
from {{ ref('site_numbers') }}
where n < 72
