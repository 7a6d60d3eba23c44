# A baseline: the weighted ranking as a plain dbt project, with one table per step and generic tests.
name: baseline
profile: baseline
flags:
  send_anonymous_usage_stats: false
models:
  baseline:
    +materialized: table
