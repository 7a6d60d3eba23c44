# In dependency order.
models:
  - name: int_fairrank__build_parameters
    description: One row, with the build's id, clock and settings. Apart from a re-discount, no other model's SQL differs between builds.
  - name: int_fairrank__score_counts
    description: One row per item and valid score, with its number of rows and votes. A null score stands for all other rows.
  - name: int_fairrank__item_counts
    description: One row per item id in the votes, with its counts, its declared scale and its attributes in the items input.
  - name: int_fairrank__score_bins
    description: One row per collection and narrow range of scores, with its counts and the magnitude at which the collection's outliers start.
  - name: int_fairrank__inferred_limits
    description: One row per collection, with the limits of its valid scores where no scale is declared, and the range of the common ones.
  - name: int_fairrank__voted_items
    description: int_fairrank__item_counts with those limits, and whether any vote on the item can be excluded.
  - name: int_fairrank__vote_summary
    description: One row, with the resolved as-of time and the totals of the rows read.
  - name: int_fairrank__validated_votes
    description: One row per input row. It is usable if it is valid and not after as-of, and flagged if its values or its item can exclude it.
  - name: int_fairrank__member_activity
    description: One row per voter or listed member, with their activity and tenure. A flagged member's votes are all excluded.
  - name: int_fairrank__flagged_pairs
    description: One row per hash of a member and an item, where the member has several rows on the item or owns it. An anonymous row's vote id replaces its member.
  - name: int_fairrank__moderated_times
    description: One row per item and vote time that is in a moderator's range. Built only with that input.
  - name: int_fairrank__classified_votes
    description: >
      One row per input row that is flagged, or whose pair or member is, with its `exclusion_reason`.
      The reason is null if the row counts.
  - name: int_fairrank__counted_votes
    description: >
      One row per input row that counts. The `merged_` columns hold the member's one vote on the item, across segments;
      `merged_vote_count` is 0 in all but one of that vote's rows.
  - name: int_fairrank__counted_scores
    description: The number of counted votes by item and score. With segments, an item and score can have several rows.
  - name: int_fairrank__item_statistics
    description: One row per item that is rated, with its attributes and the unweighted statistics of its counted votes.
  - name: int_fairrank__member_vote_counts
    description: >
      One row per member who is listed or has a counted vote, with the number of those votes.
      A row with a null id stands for `member_count` anonymous voters of equal tenure.
  - name: int_fairrank__weight_parameters
    description: One row, with the mean vote count, the probation (P), the vote cap (N) and the units of the weights.
  - name: int_fairrank__weighted_votes
    description: One row per counted vote, with its integer weight under each weighting. With segments, a second row holds its share of the item's overall vote.
  - name: int_fairrank__item_totals
    description: >
      One row per item and segment, with exact sums over the counted votes. The row with a null segment covers the whole item.
      The columns of int_fairrank__item_statistics do so in every row.
      Score sums are in units of 1e-9, and all but `score_sum` and the newcomers' are of calibrated scores.
      The `method_` and `evidence_` sums repeat those that give the chosen method's R and v.
  - name: int_fairrank__score_scales
    description: One row per collection, and one with a null id for the site, with its scale and the linear map to the site's.
  - name: int_fairrank__group_priors
    description: >
      One row per weighting and group that is ranked together, with m, C and the scale.
      The groups are the items of a collection, of a segment in a collection and of the site, and the owners.
  - name: int_fairrank__collection_priors
    description: One row per collection, and one with a null id for the site, with its priors, variances and scale.
  - name: int_fairrank__validated_tags
    description: One row per tag and item of the last validated build. Built only with that input.
