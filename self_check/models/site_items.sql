-- Items 1 to 16 have honest votes, 17 to 21 voting ring votes, 22 outlier scores, and 23 and 24 none.
select
    n as item_id,
    case
        when n = 22 then 'outliers'
        when n = 24 then 'unvoted'
        when mod(n, 3) = 0 then {{ fairrank.to_text_literal("it's C:\\new") }}
        else 'Café'
    end as collection_id,
    'Item ' || {{ fairrank.to_text('n') }} as title,
    case when mod(n, 4) > 0 then 'm' || {{ fairrank.to_text('mod(n, 5)') }} end as owner_id,
    case when mod(n, 5) > 0 then {{ from_epoch_seconds('1700000000 + n * 1234567') }} end as created_at,
    case when mod(n, 2) = 0 then {{ from_epoch_seconds('1740000000 + n * 400001') }} end as updated_at,
    case when n = 16 then 1 else 0 end as is_deleted,
    n <> 7 as is_listed,
    case mod(n, 3) when 0 then 'a|b.c' when 1 then 'b.c| é|' end as tag
from {{ ref('site_numbers') }}
where n between 1 and 24
