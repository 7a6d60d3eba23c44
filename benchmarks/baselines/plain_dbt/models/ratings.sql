select scores.*, (weighted_score * vote_count + prior_mean * prior_votes) / (vote_count + prior_votes) as bayesian_rating
from {{ ref('scores') }} as scores
inner join {{ ref('priors') }} using (collection_id)
