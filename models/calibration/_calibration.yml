# In dependency order. Built only with fairrank_calibrate_members. Scores and biases are in units of 1e-9.
models:
  - name: int_fairrank__item_scales
    description: One row per voted item, with the linear map from its scale to the site's.
  - name: int_fairrank__score_deviations
    description: One row per counted vote, with its score less the mean score, on the site's scale. A member's segments of an item are one vote.
  - name: int_fairrank__member_biases
    description: One row per member with a counted vote, with how far above other members they score, on the site's scale.
  - name: int_fairrank__calibrated_votes
    description: int_fairrank__counted_votes with the member's bias on the item's scale, which is 0 for an anonymous vote.
