models:
  - name: fairrank__item_ratings
    description: One row per item, with its Bayesian rating by all three methods.
    config: {unique_key: [item_id]}
    columns:
      - name: item_id
        data_type: "{{ var('fairrank_id_types', {}).item_id or 'text' }}"
        constraints: [{type: not_null}]
        description: The item's id.
      - name: unweighted_rating
        data_type: float8
        description: The rating in which every member counts the same.
      - name: weighted_rating
        data_type: float8
        description: Votes are weighted by vote ratio.
      - name: guarded_rating
        data_type: float8
        description: Votes are weighted by capped activity and by tenure.
      - name: rating
        data_type: float8
        description: The rating by `fairrank_method`, with the collection's prior.
      - name: site_rating
        data_type: float8
        description: The same method with the whole site's prior, so that it compares across collections.
      - name: rating_low
        data_type: float8
        description: Low end of the interval that holds the item's true mean, at `fairrank_confidence`.
      - name: rating_high
        data_type: float8
        description: High end of that interval.
      - name: site_rating_low
        data_type: float8
        description: Low end of the same interval around site_rating.
