with item_totals as (
    select item_id, count(*) as vote_count, sum(score) as score_sum, weighted_avg(score, ratio) as weighted_score
    from {{ ref('latest_votes') }}
    inner join {{ ref('activity') }} using (member_id)
    group by all
)

select items.*, ifnull(vote_count, 0) as vote_count, score_sum, ifnull(weighted_score, 0) as weighted_score
from {{ ref('items') }} as items
left join item_totals using (item_id)
