models:
  - name: fairrank__item_scores
    description: One row per item, with its mean score under each method before any prior.
    config: {unique_key: [item_id]}
    columns:
      - name: item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The item's id.
      - name: collection_id
        data_type: text
        description: The item's collection; `default` where it has none.
      - name: title
        data_type: text
        description: The item's title, if it has one.
      - name: owner_id
        data_type: "{{ var('fairrank_id_types', {}).owner_id or 'text' }}"
        description: The member who owns the item.
      - name: created_at
        data_type: timestamp
        description: When the item was created, in UTC.
      - name: updated_at
        data_type: timestamp
        description: When the item was last updated, in UTC.
      - name: vote_count
        data_type: bigint
        description: Counted votes on the item.
      - name: average_score
        data_type: float8
        description: Plain mean of the counted votes; null without any.
      - name: aged_vote_count
        data_type: float8
        description: The number of votes, each times its own `weight` and, with `fairrank_vote_half_life_days`, its ageing.
      - name: unweighted_score
        data_type: float8
        description: The mean by those weights. Without either, it is average_score.
      - name: weighted_score
        data_type: float8
        description: Mean weighted by the voters' vote ratios.
      - name: guarded_score
        data_type: float8
        description: Mean weighted by the voters' guarded weights.
      - name: guarded_weight_sum
        data_type: float8
        description: "The guarded weights added up: how many full votes the item has."
      - name: score_variance
        data_type: float8
        description: Sample variance of the counted votes; null with fewer than two.
      - name: owner_votes
        data_type: float8
        description: Votes on the owner's other items; null unless `fairrank_owner_prior_votes` is set.
      - name: owner_score
        data_type: float8
        description: The mean of those votes.
      - name: owner_guarded_votes
        data_type: float8
        description: The same votes by their guarded weights.
      - name: owner_guarded_score
        data_type: float8
        description: Their mean by those weights.
      - name: owner_factor
        data_type: float8
        description: The share of its rating that the item keeps for its owner's absence and response rate; 1 unless those settings are on.
      - name: trending_score
        data_type: float8
        description: Recent net likes. Each vote adds its weight times its distance from the middle of the scale, and halves every `fairrank_trending_half_life_days`. Null without a recent vote.
      - name: vote_weight_score
        data_type: float8
        description: Mean of the counted votes, weighted by their `weight` column alone; average_score where there is none.
      - name: is_listed
        data_type: boolean
        description: False for an item that the items input hides. It has ratings, but no rank in any list.
      - name: calibrated_score
        data_type: float8
        description: Plain mean of each counted score less its member's bias; average_score without `fairrank_calibrate_members`. The weighted means are of those scores too.
