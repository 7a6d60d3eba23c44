models:
  - name: fairrank__item_explanations
    description: >
      One row per item, with the steps from its plain average to its discounted rating. starting_score and the nine
      effects add up to discounted_rating exactly.
    config: {unique_key: [item_id]}
    columns:
      - name: item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        description: The item's id.
      - name: collection_id
        data_type: text
        description: The item's collection.
      - name: title
        data_type: text
        description: The item's title, if it has one.
      - name: method
        data_type: text
        description: The method that ranks.
      - name: vote_count
        data_type: bigint
        description: Counted votes on the item.
      - name: average_score
        data_type: float8
        description: Plain mean of the counted votes; null without any.
      - name: effective_votes
        data_type: float8
        description: What those votes count for against the prior (v).
      - name: prior_votes
        data_type: float8
        description: What the prior counts for (m).
      - name: prior_mean
        data_type: float8
        description: What the item is shrunk toward (C), with its owner's record if the owner prior is on.
      - name: prior_share
        data_type: float8
        description: The prior's share in the rating, m / (v + m).
      - name: age_days
        data_type: float8
        description: The item's age at as-of; null where its collection has no times.
      - name: owner_factor
        data_type: float8
        description: The share of its rating that the item keeps for its owner's absence and response rate; 1 unless those settings are on.
      - name: discount_factor
        data_type: float8
        description: The share of its rating that the item keeps, owner_factor included.
      - name: rating_low
        data_type: float8
        description: Low end of the interval that holds the item's true mean, at `fairrank_confidence`.
      - name: rating_high
        data_type: float8
        description: High end of that interval.
      - name: rating_rank
        data_type: bigint
        description: Best rated within the collection.
      - name: discounted_rank
        data_type: bigint
        description: The exact rank by discounted rating, as in fairrank__item_ranks.
      - name: starting_score
        data_type: decimal(28, 10)
        description: The plain average; for an item without votes, its collection's prior.
      - name: vote_age_effect
        data_type: decimal(28, 10)
        description: The change from letting older votes weigh less.
      - name: weight_effect
        data_type: decimal(28, 10)
        description: The change from weighing the voters.
      - name: prior_effect
        data_type: decimal(28, 10)
        description: The shrinkage toward the collection's prior.
      - name: owner_prior_effect
        data_type: decimal(28, 10)
        description: The change from the owner's other items.
      - name: rating
        data_type: decimal(28, 10)
        description: The sum so far, which is the rating.
      - name: uncertainty_effect
        data_type: decimal(28, 10)
        description: The drop to rating_low, where that ranks.
      - name: owner_activity_effect
        data_type: decimal(28, 10)
        description: The loss for the owner's absence and response rate.
      - name: discount_effect
        data_type: decimal(28, 10)
        description: The loss for the item's age.
      - name: discounted_rating
        data_type: decimal(28, 10)
        description: The sum of it all.
      - name: vote_weight_effect
        data_type: decimal(28, 10)
        description: The change from the votes' own `weight`. It comes before vote_age_effect.
      - name: site_stretch
        data_type: float8
        description: A score times site_stretch, plus site_shift, is that score on the site's scale.
      - name: site_shift
        data_type: float8
        description: See site_stretch. They are 1 and 0 unless the collection has a scale of its own.
      - name: site_prior_votes
        data_type: float8
        description: What the whole site's prior counts for in site_rating.
      - name: site_prior_mean
        data_type: float8
        description: What site_rating is shrunk toward, before the owner's record.
      - name: site_owner_prior_effect
        data_type: decimal(28, 10)
        description: The change in site_rating from the owner's other items. It is no part of the sum.
      - name: calibration_effect
        data_type: decimal(28, 10)
        description: The change from taking each member's bias off their scores; 0 without `fairrank_calibrate_members`. It is the first step, before vote_weight_effect.
