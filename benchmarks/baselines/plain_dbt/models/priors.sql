select collection_id, avg(vote_count) as prior_votes, sum(score_sum) / sum(vote_count) as prior_mean
from {{ ref('scores') }}
group by all
