select *
from '{{ env_var("PLAIN_DATA") }}/votes.parquet'
qualify 1 = row_number() over (partition by item_id, member_id order by voted_at desc, vote_id desc)
