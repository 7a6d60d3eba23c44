models:
  - name: int_fairrank__dismissals
    description: One row per voted item with a dismissed alert, with the time up to which each kind is dismissed.
  - name: int_fairrank__newcomer_votes
    description: One row per counted vote of a member on probation that no dismissal covers.
  - name: int_fairrank__vote_features
    description: >
      One row per input row that counts unless it is held, with the three features by which the audit groups votes:
      the day of the vote, the day its member signed up, and that member's number of votes.
  - name: int_fairrank__score_bands
    description: One row per range of scores that is high or low on this site, with its share of the votes.
  - name: int_fairrank__anomalous_intervals
    description: >
      One row per item, band and feature, for the interval of that feature whose votes differ most from the item's others.
      Intervals that chance explains are omitted.
  - name: int_fairrank__flagged_intervals
    description: One row per alerted item and feature, for the intervals that together raise its alerts.
  - name: int_fairrank__reviewed_votes
    description: One row per row of int_fairrank__vote_features on an alerted item, with whether it is suspect.
  - name: int_fairrank__suspect_votes
    description: One row per suspect vote and kind of alert that it contributes to.
  - name: int_fairrank__classified_votes_after_hold
    description: int_fairrank__classified_votes, with every vote on an alerted item added, and the suspect ones excluded as `held`.
  - name: int_fairrank__counted_votes_after_hold
    description: int_fairrank__counted_votes without the suspect votes.
  - name: int_fairrank__indexed_votes
    description: >
      One row per counted vote, with integer indexes for its member and item. `score_level` is the score as an integer,
      from 0 for the site's lowest to a million for its highest.
  - name: int_fairrank__centered_votes
    description: >
      Up to two rows per member's vote, one with the member as the subject and one with the item.
      The level is centered on the mean of the other node, which subjects share.
  - name: int_fairrank__candidate_pairs
    description: One row per pair of members, or of items, whose similarity is computed.
  - name: int_fairrank__nearest_neighbors
    description: One row per member or item and each of its most similar others.
