select
    *,
    bayesian_rating / (1 + date_diff('second', updated_at, timestamp '2027-01-01') / 604800) as fresh_rating,
    row_number() over (partition by collection_id order by fresh_rating desc, item_id) as fresh_rank
from {{ ref('ratings') }}
