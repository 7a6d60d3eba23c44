# Known values. They run with --vars '{fairrank_unit_tests: true}' and default settings, never in users' builds.
unit_tests:
  - name: fairrank_ratings_shrink_toward_prior
    description: Votes of 9, 9, 10, 10 beat eight 10s with three 1s. The prior is three votes of 121/15.
    model: fairrank__item_ratings
    config: &opt_in
      enabled: "{{ (var('fairrank_unit_tests', false) | string | lower == 'true') | as_bool }}"
    given:
      - input: ref('fairrank', 'fairrank__item_scores')
        rows:
          - {item_id: loved, collection_id: with_prior, aged_vote_count: 4, unweighted_score: 9.5}
          - {item_id: divisive, collection_id: with_prior, aged_vote_count: 11, unweighted_score: 7.545454545454546}
          - {item_id: only prior, collection_id: with_prior, aged_vote_count: 0}
          - {item_id: only votes, collection_id: without_prior, aged_vote_count: 4, unweighted_score: 9.5}
          - {item_id: neither, collection_id: without_prior, aged_vote_count: 0}
      - input: ref('fairrank', 'int_fairrank__collection_priors')
        rows:
          - {collection_id: with_prior, prior_mean: 8.066666666666666, prior_votes: 3}
          - {collection_id: without_prior, prior_mean: 8, prior_votes: 0}
          - {collection_id: null}
    expect:
      rows:
        - {item_id: loved, unweighted_rating: 8.885714285714}
        - {item_id: divisive, unweighted_rating: 7.657142857143}
        - {item_id: only prior, unweighted_rating: 8.066666666667}
        - {item_id: only votes, unweighted_rating: 9.5}
        - {item_id: neither, unweighted_rating: null}

  - name: fairrank_vote_ratio_is_count_over_mean
    description: With a mean of 5 votes, 10 votes give a ratio of 2 and one vote 0.2.
    model: fairrank__member_ratios
    config: *opt_in
    given:
      - input: ref('fairrank', 'int_fairrank__member_vote_counts')
        rows:
          - {member_id: busy, vote_count: 10}
          - {member_id: quiet, vote_count: 1}
      - input: ref('fairrank', 'int_fairrank__validated_build')
        rows:
          - {mean_vote_count: 5}
    expect:
      rows:
        - {member_id: busy, vote_ratio: 2}
        - {member_id: quiet, vote_ratio: 0.2}

  - name: fairrank_guarded_weight_is_capped_at_one
    description: With N = 4 and P = 9, one vote of four gives a weight of 0.25, and so does half of the probation.
    model: fairrank__member_ratios
    config: *opt_in
    given:
      - input: ref('fairrank', 'int_fairrank__member_vote_counts')
        rows:
          - {member_id: busy, vote_count: 10, tenure_days: 400}
          - {member_id: quiet, vote_count: 1, tenure_days: 9}
          - {member_id: new, vote_count: 10, tenure_days: 4}
      - input: ref('fairrank', 'int_fairrank__validated_build')
        rows:
          - {vote_cap: 4, probation_days: 9, guest_probation_days: 9, probation_steps: 10, full_vote_units: 400}
    expect:
      rows:
        - {member_id: busy, guarded_weight: 1, is_newcomer: false}
        - {member_id: quiet, guarded_weight: 0.25, is_newcomer: false}
        - {member_id: new, guarded_weight: 0.25, is_newcomer: true}

  - name: fairrank_discount_is_half_after_one_half_life
    description: The best rated is not the first in Fresh. Of two equal items, the one with more votes leads.
    model: fairrank__item_ranks
    config: *opt_in
    overrides:
      vars: {fairrank_as_of: "2025-01-31"}
    given:
      - input: ref('fairrank', 'fairrank__item_scores')
        rows:
          - {item_id: a, collection_id: all, vote_count: 5, owner_factor: 1, is_listed: true, updated_at: "2025-01-01"}
          - {item_id: b, collection_id: all, vote_count: 5, owner_factor: 1, is_listed: true, updated_at: "2025-01-31"}
          - {item_id: c, collection_id: all, vote_count: 6, owner_factor: 1, is_listed: true, updated_at: "2025-01-31"}
      - input: ref('fairrank', 'fairrank__item_ratings')
        rows:
          - {item_id: a, rating: 5}
          - {item_id: b, rating: 3}
          - {item_id: c, rating: 3}
      - input: ref('fairrank', 'fairrank__collection_averages')
        rows:
          - {collection_id: all, rating_floor: 0}
      - input: ref('fairrank', 'int_fairrank__validated_build')
        rows:
          - {as_of: "2025-01-31", last_voted_at: "2025-01-31"}
      - {input: "ref('fairrank', 'int_fairrank__invariant_violations')", rows: []}
    expect:
      rows:
        - {item_id: a, rating_rank: 1, discount_factor: 0.5, discounted_rating: 2.5, discounted_rank: 3}
        - {item_id: b, rating_rank: 3, discount_factor: 1, discounted_rating: 3, discounted_rank: 2}
        - {item_id: c, rating_rank: 2, discount_factor: 1, discounted_rating: 3, discounted_rank: 1}
