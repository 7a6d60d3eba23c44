# A host project that ranks a small synthetic site with every feature enabled. run.py builds a copy of it.
name: fairrank_self_check
profile: fairrank

flags:
  send_anonymous_usage_stats: false

models:
  fairrank_self_check:
    +materialized: table
    +file_format: "{{ 'delta' if target.type == 'databricks' else 'parquet' }}"

vars:
  fairrank_votes: "{{ ref('fairrank_self_check', 'site_votes') }}"
  fairrank_members: "{{ ref('fairrank_self_check', 'site_members') }}"
  fairrank_items: "{{ ref('fairrank_self_check', 'site_items') }}"
  fairrank_item_tags: "{{ ref('fairrank_self_check', 'site_items') }}"
  fairrank_vote_exclusions: "{{ ref('fairrank_self_check', 'site_moderation') }}"
  fairrank_banned_members: "{{ ref('fairrank_self_check', 'site_moderation') }}"
  fairrank_dismissed_alerts: "{{ ref('fairrank_self_check', 'site_moderation') }}"
  fairrank_anonymous_ids: [guest]
  fairrank_votes_columns: {score: stars, weight: weight, segment: segment}
  fairrank_as_of: "{{ env_var('FAIRRANK_CHECK_AS_OF') }}"
  fairrank_max_score: 5
  fairrank_unrated_scores: [0]
  fairrank_calibrate_members: true
  fairrank_id_types: {item_id: bigint}
  fairrank_prior_votes: p75
  fairrank_vote_half_life_days: 365.5
  fairrank_item_time: blend
  fairrank_owner_prior_votes: 5
  fairrank_owner_half_life_days: 30
  fairrank_response_rate_weight: 0.5
  fairrank_tag_separator: "|"
  fairrank_history_top_n: 3
  fairrank_hold_suspect_votes: true
  fairrank_similarity: true
  fairrank_similar_top_n: 1
  fairrank_collection_settings:
    "it's C:\\new": {half_life_days: 7, discount: exponential, prior_mean: item_average}
    outliers: {min_score: -1000000}
