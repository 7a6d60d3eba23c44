models:
  - name: fairrank__collection_averages
    description: One row per collection, with the prior that its items are shrunk toward.
    config: {unique_key: &key [collection_id]}
    constraints: [{type: primary_key, columns: *key, warn_unenforced: false}]
    columns:
      - name: collection_id
        data_type: text
        constraints: [{type: not_null}]
        description: The collection's id.
      - name: item_count
        data_type: bigint
        description: Items in the collection, unvoted ones included.
      - name: vote_count
        data_type: bigint
        description: Counted votes on those items.
      - name: prior_mean
        data_type: float8
        description: C for the unweighted and weighted methods.
      - name: prior_votes
        data_type: float8
        description: m for the unweighted and weighted methods.
      - name: guarded_prior_mean
        data_type: float8
        description: C for the guarded method.
      - name: guarded_prior_votes
        data_type: float8
        description: m for the guarded method, in full votes.
      - name: vote_variance
        data_type: float8
        description: The variance of a vote around its item's mean. It sets the width of the rating intervals.
      - name: item_variance
        data_type: float8
        description: The mean squared distance of items' true means from C. It sets the width for items with few votes.
      - name: rating_floor
        data_type: float8
        description: What ratings sink toward with age; 0 unless a rating can be negative.
