models:
  - name: fairrank__rank_history
    description: >-
      One row per as-of and item that was in the top `fairrank_history_top_n` of any ranking then. It stays for
      `fairrank_history_days`, and each month's last ranking indefinitely. It can't be recomputed, so no build replaces it.
      The columns from average_score on are null in the rankings that release 0.3.0 or an earlier one stored.
    config: {unique_key: [as_of, item_id, is_demo]}
    columns:
      - name: as_of
        data_type: timestamp
        description: The instant that the ranking was for, in UTC.
      - name: item_id
        data_type: text
        description: The item's id, as text.
      - name: collection_id
        data_type: text
        description: The item's collection at that time.
      - name: vote_count
        data_type: bigint
        description: Counted votes on the item at that time.
      - name: rating
        data_type: float8
        description: Its rating at that time.
      - name: rating_rank
        data_type: bigint
        description: Its rank in its collection, by rating.
      - name: site_rank
        data_type: bigint
        description: Its rank on the whole site.
      - name: discounted_rank
        data_type: bigint
        description: Its rank in its collection's Fresh list.
      - name: recorded_at
        data_type: timestamp
        description: When the build that stored the row started, in UTC.
      - name: is_demo
        data_type: boolean
        description: True for a ranking of the demo seeds. The first build on other votes removes such rows.
      - name: history_days
        data_type: float8
        description: The `fairrank_history_days` of the build that stored the row. A lower setting later doesn't shorten it.
      - name: average_score
        data_type: float8
        description: Plain mean of its counted votes at that time.
      - name: method_score
        data_type: float8
        description: Their mean as `fairrank_method` weighed them.
      - name: effective_votes
        data_type: float8
        description: The number of full votes that they weighed as.
      - name: rating_low
        data_type: float8
        description: Low end of the interval around its rating.
      - name: site_rating
        data_type: float8
        description: Its rating with the whole site's prior, on the site's scale.
      - name: site_rating_low
        data_type: float8
        description: Low end of the interval around site_rating.
      - name: item_time
        data_type: timestamp
        description: The time that its age ran from, in UTC.
      - name: log_discount
        data_type: float8
        description: Natural logarithm of the share of its rating that it kept at its age. The share itself can underflow.
      - name: owner_factor
        data_type: float8
        description: The share of its rating that it kept for its owner's absence and response rate.
      - name: discounted_rating
        data_type: float8
        description: The value that ordered the Fresh list.
